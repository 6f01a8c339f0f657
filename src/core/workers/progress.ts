import { digest } from "../inputs.ts";
import type { Note } from "../issue.ts";
import type { Item } from "../item.ts";
import type { Assignment } from "../worker.ts";

// Signs that a coder is getting nowhere, so that more of its attempts would be wasted.

/** It has been told after three failures, so it has had as many again to change course. */
const mostRepeats = 6;

/** A digest of a failure, without what differs between two runs of the same thing: times, hashes and log files. */
const failureKey = (text: string): string =>
  digest(
    text
      .replaceAll(/^The whole log: .*/gm, "")
      .replaceAll(/\b[\da-f]{7,}\b|\b0x[\da-f]+|\b\d\d:\d\d:[\d.]+|duration_ms:? [\d.]+|\b\d+(\.\d+)? ?[mµn]?s\b/g, ""),
  );

/** Counts the runs of one command that fail alike. Reading a file between them changes nothing. */
export function countRepeats(assignment: Assignment, tool: string, command: string, error: string | null): void {
  if (tool === "read" || tool === "report") return;
  if (tool !== "bash" || !command || error === null) return void delete assignment.repeats;
  const key = failureKey(error);
  const { repeats } = assignment;
  const count = repeats?.command === command && repeats.key === key ? repeats.count : 0;
  assignment.repeats = { command, key, count: count + 1 };
}

export const repeatedCommand = ({ repeats }: Assignment): string | undefined =>
  repeats && repeats.count >= mostRepeats
    ? `ran the same failing command ${repeats.count} times: \`${repeats.command}\``
    : undefined;

/**
 * Identifies the failed check or script that a note reports. If the command printed nothing, different faults would
 * get the same key, so the patch is then part of it.
 */
export function redKey({ tree }: Item, note: Note | undefined): string | undefined {
  if (note?.kind !== "checks" && note?.kind !== "step") return;
  const isSilent = /^\s*$|failed:\s+It (exited|was killed)/.test(note.text);
  return `${failureKey(note.text)} ${isSilent ? tree?.change?.patch : ""}`;
}

export const isSameRed = (item: Item, note: Note | undefined): boolean =>
  item.lastRed !== undefined && item.lastRed === redKey(item, note);
