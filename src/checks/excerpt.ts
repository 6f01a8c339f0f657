import { stripVTControlCharacters } from "node:util";
import type { Ran } from "../jail/run.ts";
import { capped } from "../limits.ts";

const most = 8000;
const failing =
  /^\s*(not ok|FAIL|FAILED|--- FAIL|✖|✗|×|●|E {2,}|Traceback|panic:)|\b(\w*Error|error(\[\w+\]| TS\d+)?):|panicked at/;

/** The part of a command's output that shows why it failed: from the first sign of a failure, and the end. */
export function failingPart(output: string): string {
  const lines = stripVTControlCharacters(output).trimEnd().split("\n");
  const whole = lines.join("\n");
  const first = Math.max(lines.findIndex((line) => failing.test(line)) - 3, 0);
  return whole.length <= most ? whole : capped(lines.slice(first).join("\n"), most);
}

/** The failing part of a command's output, and how the command ended. */
export function excerpt({ output, timedOut, exitCode, ms }: Ran): string {
  const ending = timedOut
    ? `It was killed after ${Math.round(ms / 1000)} s.`
    : `It exited with ${exitCode ?? "a signal"}.`;
  return `${failingPart(output)}\n\n${ending}`.trim();
}
