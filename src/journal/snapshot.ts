import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import type { Sentence } from "../api/shapes.ts";
import type { State } from "../core/state.ts";
import { writeWhole } from "../files.ts";

/** A state, the latest sentences that led to it, the byte of the journal at which it stands, and the CRC up to there. */
export type Replay = { state: State; recent: Sentence[]; end: number; sum: number };

// A snapshot only saves time, so any trouble with one is a reason to do without it.

export const snapshotOf = (journal: string): string => join(dirname(journal), "snapshot");

/** Another build may make another state of the same events. Each build or install writes this file anew. */
const main = join(import.meta.dirname, "main.js");
const build = `${main} ${statSync(main, { throwIfNoEntry: false })?.ctimeMs}`;
const sealOf = (body: string): string => String(crc32(body, crc32(build)));

export function saveSnapshot(journal: string, replay: Replay): void {
  const body = JSON.stringify(replay);
  try {
    writeWhole(snapshotOf(journal), `${sealOf(body)}\n${body}`);
  } catch {}
}

/** The snapshot, if it is whole, is this build's, and was made from the very bytes that the journal begins with. */
export function loadSnapshot(journal: string): Replay | undefined {
  try {
    const [seal, body = ""] = readFileSync(snapshotOf(journal), "utf8").split("\n");
    if (seal !== sealOf(body)) return undefined;
    const replay = JSON.parse(body) as Replay;
    return checksum(journal, replay.end) === replay.sum ? replay : undefined;
  } catch {
    return undefined;
  }
}

/** Summing bytes is far cheaper than replaying them, and still shows damage before the snapshot's point. */
function checksum(file: string, end: number): number | undefined {
  const chunk = Buffer.allocUnsafe(1 << 20);
  const fd = openSync(file, "r");
  try {
    let sum = 0;
    for (let at = 0; at < end; ) {
      const read = readSync(fd, chunk, 0, Math.min(chunk.length, end - at), at);
      if (read === 0) return undefined;
      sum = crc32(chunk.subarray(0, read), sum);
      at += read;
    }
    return sum;
  } finally {
    closeSync(fd);
  }
}
