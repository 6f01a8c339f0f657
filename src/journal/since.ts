import { statSync } from "node:fs";
import type { Stamped } from "../core/events.ts";
import { linesFrom } from "./lines.ts";
import { upgraded } from "./upgrade.ts";

/** Reading this much more is quicker than searching on. */
const closeEnough = 1 << 18;

/** The events from a time on. The first is found by bisection, so a night costs the same in a journal of any age. */
export function* eventsSince(file: string, from: number): Generator<Stamped> {
  let start = 0;
  for (let end = statSync(file, { throwIfNoEntry: false })?.size ?? 0; end - start > closeEnough; ) {
    const middle = Math.floor((start + end) / 2);
    const [, whole] = linesFrom(file, middle);
    if (whole && Date.parse(parse(whole.line).at) < from) start = whole.end;
    else end = middle;
  }
  for (const { line } of linesFrom(file, start)) {
    const event = parse(line);
    if (Date.parse(event.at) >= from) yield event;
  }
}

const parse = (line: string): Stamped => upgraded(JSON.parse(line)) as Stamped;
