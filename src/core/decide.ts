import type { Event } from "./events.ts";
import type { Plan } from "./plan.ts";
import type { State } from "./state.ts";

/** Where decisions are recorded. `state` is always the latest. */
export type Recorder = { readonly state: State; append(events: Event[]): unknown };

/** No effect ends between two decisions, so sound rules have no cause to make the same one more than a few times. */
const mostRepeats = 20;

/**
 * Records decisions until there is none left, and gives the last plan. Rules that go round in a circle would fill
 * the disk, so their item is stopped or, if they concern none, the rule is left out for a while.
 */
export function decideAll(recorder: Recorder, plan: (state: State) => Plan): Plan {
  const repeats = new Map<string, number>();
  // This catches a circle whose decisions all differ. Each rule has its own count, so a sound one is not blamed.
  const made = new Map<string, number>();
  const mostDecisions = 1000 + 10 * Object.keys(recorder.state.items).length;
  for (;;) {
    const next = plan(recorder.state);
    if (next.events.length === 0) return next;
    const repeated = countIn(repeats, JSON.stringify(next.events));
    const isEndless = countIn(made, next.rule) > mostDecisions;
    const isCircling = repeated > mostRepeats || isEndless;
    const mayStopItem = repeated <= mostRepeats + 1 && !isEndless;
    recorder.append(isCircling ? [breakCircle(recorder.state, next, mayStopItem)] : next.events);
  }
}

function countIn(counts: Map<string, number>, key: string): number {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
}

function breakCircle(state: State, { events: [event], rule }: Plan, mayStopItem: boolean): Event {
  const { type, item: named, entry } = event as { type: string; item?: string; entry?: { item?: string } };
  const item = state.items[named ?? entry?.item ?? ""];
  const error = `it kept deciding "${type}" without getting anywhere, which is a fault of pipeline`;
  return mayStopItem && (item?.status === "running" || item?.status === "queued")
    ? { type: "item.stopped", item: item.id, reason: `${rule} went round in a circle: ${error}` }
    : { type: "task.failed", task: rule, error };
}
