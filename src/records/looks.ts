import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../files.ts";
import { linesFrom } from "../journal/lines.ts";
import type { Paths } from "../paths.ts";

/** The last time that a person used a front end, and the last time before their latest absence. */
type Looks = { at: number; beforeAbsence: number };

/** A shorter break does not move the start of the report, so that a person can read it twice. */
const absence = 30 * 60_000;

/** When the person last looked, not counting the present visit. */
export function lastLook(paths: Paths, now: number): number {
  const { at, beforeAbsence } = readLooks(paths, now);
  return now - at >= absence ? at : beforeAbsence;
}

/** Notes that a person is looking, and says whether they are back from an absence. */
export function recordLook(paths: Paths, now: number): boolean {
  if (!existsSync(paths.journal)) return false;
  const isBack = now - readLooks(paths, now).at >= absence;
  writeWhole(fileOf(paths), JSON.stringify({ at: now, beforeAbsence: lastLook(paths, now) } satisfies Looks));
  return isBack;
}

const fileOf = (paths: Paths): string => join(paths.state, "looks.json");

function readLooks(paths: Paths, now: number): Looks {
  try {
    const looks = JSON.parse(readFileSync(fileOf(paths), "utf8")) as Looks;
    if (Number.isFinite(looks.at + looks.beforeAbsence)) return looks;
  } catch {
    // With no record, nothing has been seen since the journal began.
  }
  const [first] = linesFrom(paths.journal, 0);
  const at = Date.parse(/"at":"(.+?)"/.exec(first?.line ?? "")?.[1] ?? "") || now;
  return { at, beforeAbsence: at };
}
