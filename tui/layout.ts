import { type Header, headerOf } from "../src/views/header.ts";
import { cut, type Line, linesOf, sideBySide, spaced, wrapping } from "../src/views/lines.ts";
import type { Action, Block, Span } from "../src/views/model.ts";
import { dim, plain, present, toned } from "../src/views/parts.ts";
import { trainLine } from "../src/views/train.ts";
import { optionNamed } from "./actions.ts";
import { graphemes } from "./editing.ts";
import type { Pager, Prompt, Store } from "./store.ts";
import { broken, wrapped } from "./wrap.ts";

// Only what is visible is mounted, so the number of lines in each part is worked out before it is drawn.

export type Size = { columns: number; rows: number };
export type Layout = { header: Header | null; warnings: Line[]; typed: Line[]; outcome: Line[]; height: number };

/** What is above and below the panes, and the height that is left for them. */
export function layoutOf({ ui, notice }: Store, { columns, rows }: Size): Layout {
  const { source, connected, prompt } = ui;
  const header = source && headerOf(connected ? source.status : { ...source.status, supervisor: null });
  const gone = source && !connected && "The supervisor has gone. Reconnecting… (u starts it)";
  const fitted = (spans: Span[], most: number): Line[] =>
    wrapped(
      spans.map((span) => wrapping(span)),
      columns - 2,
    )
      .take(most)
      .toArray();
  const texts = present(gone, notice, ...(header?.warnings ?? []));
  const warnings = fitted(
    present(
      ...texts.map((text) => toned("yellow", text)),
      header?.train && toned("cyan", `Train: ${trainLine(header.train)}`),
    ),
    Math.ceil(rows / 5),
  );
  const outcome = fitted(present(ui.outcome), 3);
  const left = rows - 2 - warnings.length - outcome.length;
  const typed = prompt ? promptLines(prompt, columns - 4, Math.max(Math.min(left - 2, rows - 7), 1)) : [];
  return { header, warnings, typed, outcome, height: left - (prompt ? typed.length + 2 : 0) };
}

export const blockLines = (blocks: Block[], width: number): Generator<Line> =>
  wrapped(linesOf(blocks, { width, actions: (actions) => actionLines(actions, width) }), width);

/** An entry's options by number, and other actions by key. */
function actionLines(actions: Action[], width: number): Line[] {
  const options = actions.filter(({ option }) => option);
  const keyed = actions.filter(({ key, disabled }) => key && !disabled);
  return [
    ...options.map(({ option, label }) => wrapping({ text: `${option} `, tone: "cyan", bold: true }, plain(label))),
    ...sideBySide(
      keyed.map(({ key, label }) => [toned("cyan", `${key} `), dim(label.toLowerCase())]),
      width,
    ),
  ];
}

const paged = new WeakMap<Block[], { width: number; lines: Line[] }>();

/** A long text is wrapped once for each width, and not at every key. */
export function pagerLines(pager: Pager, columns: number): Line[] {
  const [blocks, width] = [pager.blocks(), columns - 4];
  const known = paged.get(blocks);
  const lines = known?.width === width ? known.lines : [...blockLines(blocks, width)];
  paged.set(blocks, { width, lines });
  return lines;
}

/** Stands in for the cursor while the text is wrapped. Unicode keeps this code point out of all text. */
const caret = "\uFDD0";

function promptLines({ about, options = [], words, text, cursor }: Prompt, width: number, most: number): Line[] {
  const near = `${text.slice(Math.max(cursor - 4000, 0), cursor)}${caret}${text.slice(cursor, cursor + 4000)}`;
  const pieces = [...broken(near, width - 2)];
  const typed = pieces.map((piece, index) => cut(toned("cyan", index === 0 ? "> " : "  "), ...withCursor(piece)));
  const at = pieces.findIndex((piece) => piece.includes(caret));
  const picked = words && optionNamed(options, text);
  const hint = picked && cut(dim(`  Enter picks "${picked.label}". Add a space to send what you typed.`));
  const visible = present(...typed.slice(Math.max(at - 5, 0)).slice(0, 6), hint);
  const choices = [...wrapped(actionLines(options, width), width)];
  const room = Math.max(most - visible.length - choices.length - 2, 1);
  const asked = about ? [...wrapped([wrapping(plain(about))], width).take(room)] : [];
  return spaced([asked, choices, visible]).slice(-most);
}

function withCursor(piece: string): (Span & { inverse?: boolean })[] {
  const [before = "", after] = piece.split(caret);
  if (after === undefined) return [plain(before)];
  const under = graphemes.segment(after).containing(0)?.segment ?? " ";
  return [plain(before), { text: under, inverse: true }, plain(after.slice(under.length))];
}
