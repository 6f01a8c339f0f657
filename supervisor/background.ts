import type { Event } from "../src/core/events.ts";
import { messageOf } from "../src/errors.ts";
import type { Journal } from "../src/journal/journal.ts";
import { capped } from "../src/limits.ts";
import { isDiskFull } from "./disk.ts";

/** Runs a background task, and gives the event to record if it has begun to fail, fails in a new way or works again. */
export async function outcomeOf(journal: Journal, task: string, work: () => unknown): Promise<Event[]> {
  try {
    await work();
    return journal.state.problems[task] ? [{ type: "task.recovered", task }] : [];
  } catch (cause) {
    const error = capped(messageOf(cause), 2000);
    const isKnown = isDiskFull(cause) || journal.state.problems[task]?.error === error;
    return isKnown ? [] : [{ type: "task.failed", task, error }];
  }
}
