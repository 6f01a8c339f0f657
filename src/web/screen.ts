import { type Header, headerOf } from "../views/header.ts";
import type { Action, Card, Section, Source, Summary, View } from "../views/model.ts";
import { actionsOn } from "../views/offers.ts";

/** All that the page shows at one address, as data. */
export type Screen = {
  header: Header;
  tabs: { name: string; title: string; count?: number }[];
  /** The name of the tab that this is for. */
  tab: string;
  actions: { project: Action[]; section: Action[] };
  cards: (Card & Pick<Summary, "key" | "at" | "progress">)[];
  /** For a list, whose one card is that of the chosen row. */
  list?: { rows: Summary[]; more: number };
  empty: string;
};

const mostRows = 300;

export function screenOf({ sections }: View, source: Source, tab: string | null, chosen: string | null): Screen {
  const nameOf = ({ title }: Section): string => title.toLowerCase();
  const section = sections.find((other) => nameOf(other) === tab) ?? (sections[0] as Section);
  return {
    header: headerOf(source.status),
    tabs: sections.map((each) => ({ name: nameOf(each), title: each.title, count: each.count?.(source.status) })),
    tab: nameOf(section),
    actions: { project: actionsOn({ project: true }, source), section: actionsOn({ section: section.title }, source) },
    empty: section.empty,
    ...contentOf(section, source, chosen),
  };
}

function contentOf({ page, rows }: Section, source: Source, chosen: string | null): Pick<Screen, "cards" | "list"> {
  if (!page) return { cards: rows(source).map(({ key, at, progress, card }) => ({ key, at, progress, ...card() })) };
  if (typeof page === "function")
    return { cards: page(source).map((card, index) => ({ key: String(index), ...card })) };
  const all = rows(source);
  const key = chosen || all[0]?.key;
  if (!key) return { cards: [] };
  const summaries = all.slice(0, mostRows).map((row) => ({ ...row, subject: undefined }));
  return {
    cards: [{ key, ...page.cardOf(key, source) }],
    list: { rows: summaries, more: all.length - summaries.length },
  };
}
