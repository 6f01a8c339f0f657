import { existsSync, readdirSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import type { State } from "../core/state.ts";
import type { Paths } from "../paths.ts";
import { compressRecord } from "./files.ts";

const inTurn = pLimit(1);

export function compressOldRecords(paths: Paths, latest: () => State, signal?: AbortSignal): Promise<void> {
  return inTurn(async () => {
    for (const folder of oldFolders(paths, latest)) {
      if (signal?.aborted) return;
      for (const file of await filesIn(folder)) if (/\.(jsonl|log)$/.test(file)) await compressRecord(file);
    }
  });
}

/** Removes each old folder in which nothing has been written since a time, and gives how many that were. */
export function removeOldRecords(paths: Paths, latest: () => State, before: number): Promise<number> {
  return inTurn(async () => {
    let removed = 0;
    for (const folder of oldFolders(paths, latest)) {
      if ((await filesIn(folder)).some((file) => statSync(file).mtimeMs >= before)) continue;
      await rm(folder, { recursive: true, force: true });
      removed += 1;
    }
    return removed;
  });
}

/** The logs of archived items, and the folders of workers that have ended and worked on no item that is still in the state. */
function* oldFolders(paths: Paths, latest: () => State): Generator<string> {
  for (const id of foldersIn(paths.logs(""))) if (!latest().items[id]) yield paths.logs(id);
  const { items, workers } = latest();
  const needed = new Set([workers, ...Object.values(items).map(({ spend }) => spend)].flatMap(Object.keys));
  // A name with no number is an assistant's, which the next one takes again.
  for (const name of foldersIn(paths.worker(""))) if (/\d$/.test(name) && !needed.has(name)) yield paths.worker(name);
}

const foldersIn = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    : [];

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}
