import { filtered } from "../src/views/filter.ts";
import type { Row, Section, Source, Subject } from "../src/views/model.ts";
import { subjectsOf } from "../src/views/offers.ts";
import type { Store } from "./store.ts";

export type List = { section: Section; rows: Row[]; index: number; row: Row | undefined };

/** A section's rows and its selection, which stays with its row wherever that moves. */
export function listOf({ ui, view }: Store, number = ui.section): List {
  const section = view.sections[number] as Section;
  const rows = ui.source ? rowsOf(section, ui.source, ui.filter) : [];
  const { key, index: was = 0 } = ui.selected[section.title] ?? {};
  const found = rows[was]?.key === key ? was : rows.findIndex((row) => row.key === key);
  const index = found === -1 ? Math.min(was, rows.length - 1) : found;
  const row = rows[index];
  // Being shown as selected pins a row.
  if (row && (key !== undefined || !section.newestFirst)) ui.selected[section.title] = { key: row.key, index };
  return { section, rows, index, row };
}

/** A section's rows, and what they came from: the status or, if they read more than that, the whole source. */
const latest = new WeakMap<Section, { from: object; filter: string; rows: Row[] }>();

function rowsOf(section: Section, source: Source, filter: string): Row[] {
  const known = latest.get(section);
  if (known?.filter === filter && (known.from === source || known.from === source.status)) return known.rows;
  let from: object = source.status;
  const read: Source["read"] = (command, input) => {
    from = source;
    return source.read(command, input);
  };
  const rows = filtered(section.rows({ ...source, read }), filter);
  latest.set(section, { from, filter, rows });
  return rows;
}

/** What a key can act on, nearest first: the row, its item, the project, and the entries of the queue. */
export function subjectsInReach(store: Store): Subject[] {
  const { row } = listOf(store);
  const status = store.ui.source?.status;
  if (!status) return [];
  return [
    row?.subject ?? {},
    ...(row?.item ? subjectsOf(row.item, status) : []),
    { project: true },
    ...store.view.sections.map(({ title }) => ({ section: title })),
    ...status.queue.map((entry) => ({ entry })),
  ];
}

/** The key of each section, in order. */
export const digits = "1234567890".split("");
