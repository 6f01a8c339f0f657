import { rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import type { Sentence } from "../api/shapes.ts";
import { earlierOf, mayBeArchived } from "../core/archive/state.ts";
import type { Event } from "../core/events.ts";
import type { Item } from "../core/item.ts";
import { type Account, accountOf } from "../core/items/account.ts";
import { isAnotherIssue } from "../core/items/replaced.ts";
import { get } from "../core/lookup.ts";
import type { State } from "../core/state.ts";
import type { Spent } from "../core/usage.ts";
import type { Paths } from "../paths.ts";
import { beginning, replayFrom } from "./read.ts";
import { narrate } from "./sentences.ts";
import { build } from "./snapshot.ts";

// The archive holds what has left the state. Like the snapshot it only saves time: one that is missing, damaged, behind
// or another build's is made again from the journal when it is next read.

type Source = { readonly paths: Paths; readonly state: State };
type Books = [name: string, book: Record<string, Spent>][];

export const archiveOf = (paths: Paths): string => join(paths.state, "archive.sqlite");

export function archivedItem(source: Source, id: string): Item | undefined {
  return mayBeArchived(source.state, id) ? select<Item>(source, "item FROM items WHERE id = ?", id)[0] : undefined;
}

/** All archived items, or those that have landed since a time. One that has been opened again is left out. */
export const archivedItems = (source: Source, landedSince = 0): Item[] =>
  select<Item>(source, "item FROM items WHERE landed >= ?", landedSince).filter(({ id }) => !source.state.items[id]);

export function archivedSpend(source: Source): { items: Account[]; days: Books } {
  const items = select<Account>(source, "json_set(account, '$.id', id) FROM items");
  const days = select<Books[number]>(source, "json_array(day, json(spend)) FROM days");
  return { items: items.filter(({ id }) => !source.state.items[id]), days };
}

/** An item's sentences: those in the archive, and the recent ones that came after. */
export function logOf(source: Source & { readonly recent: Sentence[] }, id: string): Sentence[] {
  const [old = []] = mayBeArchived(source.state, id)
    ? select<Sentence[]>(source, "log FROM items WHERE id = ?", id)
    : [];
  return joined(
    old,
    source.recent.filter(({ item }) => item === id),
  );
}

/** Adds to the event that opens an archived item's issue what the new item takes over, so a replay needs no archive. */
export function withEarlier(source: Source, events: Event[]): Event[] {
  return events.map((event) => {
    if (event.type !== "issue.seen" || source.state.items[event.issue.id]) return event;
    const item = archivedItem(source, event.issue.id);
    if (!item) return event;
    return isAnotherIssue(item, event.issue)
      ? { ...event, replacesArchived: true }
      : { ...event, earlier: earlierOf(item) };
  });
}

/** Stores what an event has taken out of the state, unless that would leave a gap. Then the next read fills it. */
export function addToArchive(before: Source, event: Event<"archived">, recent: Sentence[], after: State): void {
  const logs = Map.groupBy(recent, ({ item }) => item);
  if (!event.items.every((id) => logs.has(id))) return;
  withDatabase(before.paths, (database) => {
    database.exec("BEGIN IMMEDIATE");
    if (before.state.archive.mark === null) empty(database);
    else if (!isCurrent(database, before.state)) return;
    store(database, before.state, event, logs);
    commit(database, after);
  });
}

/** The one column that a query gives, as JSON. */
function select<Value>({ paths, state }: Source, query: string, ...values: (string | number)[]): Value[] {
  if (state.archive.mark === null) return [];
  const read = (database: DatabaseSync): Value[] => {
    if (!isCurrent(database, state)) rebuild(database, paths);
    const rows = database.prepare(`SELECT ${query}`).all(...values);
    return rows.map((row) => JSON.parse(Object.values(row)[0] as string) as Value);
  };
  try {
    return withDatabase(paths, read);
  } catch (error) {
    if (!/not a database|malformed/.test(String(error))) throw error;
    rmSync(archiveOf(paths), { force: true });
    return withDatabase(paths, read);
  }
}

function withDatabase<Result>(paths: Paths, work: (database: DatabaseSync) => Result): Result {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(archiveOf(paths), { timeout: 60_000 });
  try {
    database.exec("CREATE TABLE IF NOT EXISTS mark (mark TEXT)");
    return work(database);
  } finally {
    database.close();
  }
}

const markOf = ({ archive }: State): string => `${archive.mark} ${build}`;

const isCurrent = (database: DatabaseSync, state: State): boolean =>
  database.prepare("SELECT mark FROM mark").get()?.mark === markOf(state);

function empty(database: DatabaseSync): void {
  database.exec(`DROP TABLE IF EXISTS items; DROP TABLE IF EXISTS days;
    CREATE TABLE items (id TEXT PRIMARY KEY, landed INTEGER, account TEXT, item TEXT, log TEXT);
    CREATE TABLE days (day TEXT, spend TEXT)`);
}

function commit(database: DatabaseSync, state: State): void {
  database.exec("DELETE FROM mark");
  database.prepare("INSERT INTO mark VALUES (?)").run(markOf(state));
  database.exec("COMMIT");
}

type Logs = Map<string | null, Sentence[]>;

function store(database: DatabaseSync, state: State, { items, days }: Event<"archived">, logs: Logs): void {
  const oldLog = database.prepare("SELECT log FROM items WHERE id = ?");
  const putItem = database.prepare("REPLACE INTO items VALUES (?, ?, ?, ?, ?)");
  for (const id of items) {
    const item = get(state.items, id);
    const log = joined(JSON.parse(String(oldLog.get(id)?.log ?? "[]")) as Sentence[], logs.get(id) ?? []);
    putItem.run(id, item.landed?.at ?? 0, ...[accountOf(item), item, log].map((part) => JSON.stringify(part)));
  }
  const putDay = database.prepare("INSERT INTO days VALUES (?, ?)");
  for (const day of days) putDay.run(day, JSON.stringify(state.days[day] ?? {}));
}

function rebuild(database: DatabaseSync, paths: Paths): void {
  database.exec("BEGIN IMMEDIATE");
  empty(database);
  const rename = database.prepare("UPDATE items SET id = :old, item = json_set(item, '$.id', :old) WHERE id = :id");
  const logs: Logs = new Map();
  const { state } = replayFrom(beginning(), paths.journal, (event, sofar) => {
    const said: Sentence[] = [];
    narrate(said, event, sofar.state);
    for (const sentence of said)
      if (sentence.item) logs.set(sentence.item, [...(logs.get(sentence.item) ?? []), sentence]);
    if (event.type === "issue.seen" && event.replacesArchived)
      rename.run({ id: event.issue.id, old: `${event.issue.id}-old-${event.seq}` });
    if (event.type !== "archived") return;
    store(database, sofar.state, event, logs);
    for (const id of event.items) logs.delete(id);
  });
  commit(database, state);
}

const joined = (old: Sentence[], recent: Sentence[]): Sentence[] => [
  ...old,
  ...recent.filter(({ seq }) => seq > (old.at(-1)?.seq ?? 0)),
];
