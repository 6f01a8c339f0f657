import { type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { readJson, writeWhole } from "../files.ts";
import { cacheFolder, shortHash } from "../paths.ts";

/** The files of closed issues that have no item. They pile up for years, so one is read again only when it changes. */
export type ClosedFiles = {
  /** Whether a file is one of them, and is as it was. */
  has(file: string, stats?: Stats): boolean;
  add(file: string, stamp: string): void;
  /** Keeps them for the next process, once there are enough new ones for that to save time. */
  save(): void;
};

const worthSaving = 100;

export function closedFilesIn(folder: string): ClosedFiles {
  const cache = join(cacheFolder("closed-issues"), `${shortHash(folder)}.json`);
  const stamps = load(cache);
  let unsaved = 0;
  return {
    has: (file, stats) => stamps.has(basename(file)) && stamps.get(basename(file)) === stampOf(file, stats),
    add(file, stamp) {
      stamps.set(basename(file), stamp);
      unsaved += 1;
    },
    save() {
      if (unsaved < worthSaving) return;
      unsaved = 0;
      try {
        writeWhole(cache, JSON.stringify([...stamps]));
      } catch {
        // The next process reads the files again.
      }
    },
  };
}

/** Differs after any change to a file. */
export function stampOf(file: string, stats = statSync(file, { throwIfNoEntry: false })): string {
  return `${stats?.ctimeMs} ${stats?.size}`;
}

function load(cache: string): Map<string, string> {
  try {
    return new Map(readJson<[string, string][]>(cache));
  } catch {
    return new Map();
  }
}
