import { mkdirSync } from "node:fs";
import { dirname } from "node:path";

/** A handle that is garbage-collected drops its lock, so every one is kept here until it is released. */
const held = new Set<object>();

/** Takes a lock that the system frees when its holder dies, even by `kill -9`. Returns a function that releases it. */
export function tryLock(file: string): (() => void) | undefined {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  const database = new DatabaseSync(file);
  try {
    database.exec("PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    database.close();
    if (/database is locked/.test(String(error))) return undefined;
    throw error;
  }
  held.add(database);
  return () => {
    held.delete(database);
    database.close();
  };
}
