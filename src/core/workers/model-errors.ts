import { hour } from "../budget.ts";
import type { Event } from "../events.ts";
import { get } from "../lookup.ts";
import type { Assignment } from "../worker.ts";
import type { World } from "../world.ts";
import { errorKind, modelFor, resetIn } from "./models.ts";
import { end, handOver, nudge } from "./nudges.ts";

const mostRetries = 4;
const longestDelay = 300_000;

/** What becomes of an assignment whose last model call failed. None of it costs the item an attempt. */
export function afterError(world: World, assignment: Assignment, error: string, at: number): Event[] {
  const { state, profile, now } = world;
  const { model, role, task, item } = assignment;
  const kind = errorKind(error);
  if (kind === "fatal") return end(assignment, { kind: "stopped", reason: `${model} refused the call: ${error}` });
  if (kind === "quota") {
    // A reset that has passed must not make us call again at once.
    const restsUntil = Math.max(resetIn(error) ?? now + hour, now + profile.watchdog.backoff);
    return handOver(assignment, `is out of quota: ${error}`, { restsUntil });
  }

  const retries = assignment.nudges.retry ?? 0;
  if (retries >= mostRetries && kind === "passing")
    return handOver(assignment, `kept failing: ${error}`, { givesUp: true });
  if (retries >= mostRetries) {
    // With no other model to turn to, an outage is simply waited out.
    const without = { ...get(state.items, item), gaveUp: { ...get(state.items, item).gaveUp, [model]: error } };
    if (modelFor(world, without, role, task).model)
      return handOver(assignment, `cannot be reached: ${error}`, { restsUntil: now + hour / 4 });
  }
  const delay = Math.min(profile.watchdog.backoff * 2 ** retries, longestDelay) * jitter(at);
  world.waits.set(item, `${model} failed, and will be tried again: ${error}`);
  return world.backedOff(at + Math.ceil(delay)) ? nudge(assignment, "retry", `${model} failed: ${error}`) : [];
}

/** Between a half and one. It is drawn from the instant of the failure, so that `plan` stays pure. */
const jitter = (at: number): number => 0.5 + (((at % 1009) * 389) % 1009) / 2018;
