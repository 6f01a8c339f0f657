import { filtered } from "../views/filter.ts";
import { type Header, headerOf } from "../views/header.ts";
import type { Action, Card, Section, Source, Summary, View } from "../views/model.ts";
import { actionsOn } from "../views/offers.ts";

/** A tab's name, the key of a row, and the text that rows must hold. Any of them may be empty. */
export type Address = { tab: string; row: string; filter: string };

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
  /** Whether it shows rows, which a filter can narrow. */
  filters: boolean;
};

const mostRows = 300;

export function screenOf({ sections }: View, source: Source, address: Address): Screen {
  const nameOf = ({ title }: Section): string => title.toLowerCase();
  const section = sections.find((other) => nameOf(other) === address.tab) ?? (sections[0] as Section);
  return {
    header: headerOf(source.status),
    tabs: sections.map((each) => ({ name: nameOf(each), title: each.title, count: each.count?.(source.status) })),
    tab: nameOf(section),
    actions: { project: actionsOn({ project: true }, source), section: actionsOn({ section: section.title }, source) },
    empty: address.filter ? "Nothing matches." : section.empty,
    filters: typeof section.page !== "function",
    ...contentOf(section, source, address),
  };
}

function contentOf({ page, rows }: Section, source: Source, { row, filter }: Address): Pick<Screen, "cards" | "list"> {
  if (typeof page === "function")
    return { cards: page(source).map((card, index) => ({ key: String(index), ...card })) };
  const all = filtered(rows(source), filter);
  if (!page) return { cards: all.map(({ key, at, progress, card }) => ({ key, at, progress, ...card() })) };
  const key = row || all[0]?.key;
  if (!key) return { cards: [] };
  const summaries = all.slice(0, mostRows).map((each) => ({ ...each, subject: undefined }));
  return {
    cards: [{ key, ...page.cardOf(key, source) }],
    list: { rows: summaries, more: all.length - summaries.length },
  };
}
