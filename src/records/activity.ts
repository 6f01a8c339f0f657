import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../files.ts";
import { linesFrom } from "../journal/lines.ts";
import type { Paths } from "../paths.ts";

/** The last time that a person used a front end, and the last time before their latest absence. */
type Activity = { at: number; beforeAbsence: number };

/** A shorter break does not move the start of the report, so that a person can read it twice. */
const absence = 30 * 60_000;

/** When the person was last active before their latest absence. */
export function lastActive(paths: Paths, now: number): number {
  const { at, beforeAbsence } = readActivity(paths, now);
  return now - at >= absence ? at : beforeAbsence;
}

/** Notes that a person is active, and says whether they are back from an absence. */
export function recordActivity(paths: Paths, now: number): boolean {
  if (!existsSync(paths.journal)) return false;
  const isBack = now - readActivity(paths, now).at >= absence;
  writeWhole(fileOf(paths), JSON.stringify({ at: now, beforeAbsence: lastActive(paths, now) } satisfies Activity));
  return isBack;
}

const fileOf = (paths: Paths): string => join(paths.state, "activity.json");

function readActivity(paths: Paths, now: number): Activity {
  try {
    const activity = JSON.parse(readFileSync(fileOf(paths), "utf8")) as Activity;
    if (Number.isFinite(activity.at + activity.beforeAbsence)) return activity;
  } catch {
    // With no record, nothing has been seen since the journal began.
  }
  const [first] = linesFrom(paths.journal, 0);
  const at = Date.parse(/"at":"(.+?)"/.exec(first?.line ?? "")?.[1] ?? "") || now;
  return { at, beforeAbsence: at };
}
