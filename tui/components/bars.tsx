import type { ReactNode } from "react";
import { dollars } from "../../src/api/text.ts";
import type { Header } from "../../src/views/header.ts";
import { bar } from "../../src/views/lines.ts";
import type { Span } from "../../src/views/model.ts";
import { bold, dim, plain, textOf, toned } from "../../src/views/parts.ts";
import type { Binding } from "../keys.ts";
import type { Store } from "../store.ts";
import { Between, Spans } from "./lines.tsx";

export function TopBar({ header, columns }: { header: Header | null; columns: number }): ReactNode {
  if (!header) return <Spans spans={[dim(" connecting…")]} />;
  const { project, base, states, landed, needsYou, spend } = header;
  const state = states.slice(0, 1).map(({ mark, text, tone }) => toned(tone, `${mark} ${text}`));
  const queue: Span = { text: `needs you ${needsYou} `, tone: needsYou > 0 ? "yellow" : "dim", bold: needsYou > 0 };
  const right = [plain(` landed ${landed}`), dim(" · "), queue];
  const today = dollars(spend.todayUsd);
  const branch = header.ahead && columns >= 110 ? `${base}, ${header.ahead}` : (header.ahead ?? base);
  const name = [bold(` ${project}`), dim(columns >= 90 ? ` · ${branch}   ` : "  ")];
  const money = [dim("   today "), plain(`${today} / ${dollars(spend.capUsd).replace(".00", "")} `)];
  const left = columns < 70 ? [plain(" "), ...state, plain(` ${today}`)] : [...name, ...state, ...money];
  const room = Math.min(columns - textOf([...left, ...right]).length - 2, 20);
  const spent = bar(spend.todayUsd / spend.capUsd, room < 5 ? 0 : room, spend.tone);
  return <Between left={[...left, ...spent]} right={right} />;
}

const footerKeys = ["t", "a", "p", "l", "d", "o", "n", "/", "?", "q"];
const promptKeys = { enter: "send", "ctrl-j": "new line", "ctrl-g": "$EDITOR", esc: "back" };
const pagerKeys = { "j/k": "scroll", "space/b": "page", "g/G": "top, end", esc: "back" };

const hint = (key: string, name: string, disabled = false): Span[] =>
  disabled ? [dim(` ${key} ${name} `)] : [{ text: ` ${key}`, tone: "cyan", bold: true }, plain(` ${name} `)];

export function Footer({
  store,
  bindings,
  columns,
}: {
  store: Store;
  bindings: Binding[];
  columns: number;
}): ReactNode {
  const { prompt, pager } = store.ui;
  if (pager?.confirm)
    return <Spans spans={[{ text: ` ${pager.confirm.question} (y/N)`, tone: "yellow", bold: true }]} />;
  if (prompt || pager)
    return <Spans spans={Object.entries(prompt ? promptKeys : pagerKeys).flatMap(([key, name]) => hint(key, name))} />;
  const hints = footerKeys.map((key) => {
    const { name, disabled } = bindings.find(({ keys }) => keys.includes(key)) ?? {};
    return hint(key, name?.(store) ?? "", Boolean(disabled?.(store)));
  });
  // Help and quit come last, and are the last to give way.
  while (hints.length > 2 && textOf(hints.flat()).length > columns) hints.splice(-3, 1);
  return <Spans spans={hints.flat()} />;
}
