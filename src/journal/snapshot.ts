import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sentence } from "../api/shapes.ts";
import type { State } from "../core/state.ts";
import { writeWhole } from "../files.ts";

/** A state, the latest sentences that led to it, and the byte of the journal at which it stands. */
export type Replay = { state: State; recent: Sentence[]; end: number };

export const snapshotOf = (journal: string): string => join(dirname(journal), "snapshot");

/** Another build may make another state of the same events. Each build or install writes this file anew. */
const main = join(import.meta.dirname, "main.js");
export const build = `${main} ${statSync(main, { throwIfNoEntry: false })?.ctimeMs}`;
const sealOf = (body: string, journal: string, end: number): string =>
  createHash("sha1").update(build).update(endsOf(journal, end)).update(body).digest("hex");

export function saveSnapshot(journal: string, replay: Replay): void {
  const body = JSON.stringify(replay);
  writeWhole(snapshotOf(journal), `${sealOf(body, journal, replay.end)}\n${body}`);
}

/** The snapshot, if it is whole, is this build's, and was made from this journal. It only saves time. */
export function loadSnapshot(journal: string): Replay | undefined {
  try {
    const [seal, body = ""] = readFileSync(snapshotOf(journal), "utf8").split("\n");
    const replay = JSON.parse(body) as Replay;
    return seal === sealOf(body, journal, replay.end) ? replay : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The first and the last bytes of a journal up to a point. They show another journal, or an edit that moved any line,
 * at a cost that does not grow with the file.
 */
function endsOf(file: string, end: number): Buffer {
  const length = Math.min(end, 1 << 19);
  const bytes = Buffer.alloc(2 * length);
  const fd = openSync(file, "r");
  try {
    readSync(fd, bytes, 0, length, 0);
    readSync(fd, bytes, length, length, end - length);
    return bytes;
  } finally {
    closeSync(fd);
  }
}
