import type { Tokens } from "../../../src/workers/prices.ts";
import { claudeFiles } from "./files.ts";

/** What the index stores under each kind of key. */
type Stored = {
  /** Under an empty id: how far the worker's log is indexed, and how far each transcript is read. */
  offsets: { log: number; transcripts: Record<string, number> };
  /** By uuid: this transcript line is in the log. */
  line: true;
  /** By id: the name of the tool that was called. */
  call: string;
  /** By id: the tokens counted so far. */
  reply: Tokens;
};

export type LogIndex = {
  get<Kind extends keyof Stored>(kind: Kind, id: string): Stored[Kind] | undefined;
  set<Kind extends keyof Stored>(kind: Kind, id: string, value: Stored[Kind]): void;
};

/**
 * Runs `update` in one transaction on the index of a worker's log, which saves each new hook process from reading the
 * whole log. The transaction is also the lock on the log. Returns false if another process held it for too long.
 */
export function withIndex(folder: string, update: (index: LogIndex) => boolean): boolean {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(claudeFiles(folder).index, { timeout: 2000 });
  try {
    database.exec("BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS known (key TEXT PRIMARY KEY, value TEXT)");
    const select = database.prepare("SELECT value FROM known WHERE key = ?");
    const upsert = database.prepare("INSERT INTO known VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2");
    const result = update({
      get(kind, id) {
        const row = select.get(`${kind} ${id}`);
        return row && JSON.parse(row.value as string);
      },
      set: (kind, id, value) => upsert.run(`${kind} ${id}`, JSON.stringify(value)),
    });
    database.exec("COMMIT");
    return result;
  } catch (error) {
    if (/database is locked/.test(String(error))) return false;
    throw error;
  } finally {
    database.close();
  }
}
