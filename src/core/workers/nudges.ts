import type { Event } from "../events.ts";
import type { Assignment, Ending, Nudge } from "../worker.ts";

// What the watchdog can do about an assignment. Each is journalled with its reason.

export const nudge = ({ id }: Assignment, nudge: Nudge, reason: string): Event[] => [
  { type: "assignment.nudged", assignment: id, nudge, reason },
];

export const end = ({ id }: Assignment, ending: Ending): Event[] => [
  { type: "assignment.ended", assignment: id, ending },
];

export const handOver = (
  { id }: Assignment,
  reason: string,
  model: Pick<Event<"assignment.handed-over">, "givesUp" | "restsUntil" | "passing"> = {},
): Event[] => [{ type: "assignment.handed-over", assignment: id, reason, ...model }];
