import { hour } from "../budget.ts";
import type { Event } from "../events.ts";
import { get } from "../lookup.ts";
import { timeOf } from "../usage.ts";
import type { Assignment, ModelError, Worker } from "../worker.ts";
import { firstOf, type Rule, type World } from "../world.ts";
import { modelFor } from "./models.ts";
import { end, handOver, nudge } from "./nudges.ts";
import { delayAfter, longestDelay, noteOutage, waitFor } from "./outages.ts";
import { classify } from "./provider-errors.ts";
import { scout } from "./tiers.ts";

/** How often a call is made again after a bad reply or an unknown error, before the next model takes over. */
const mostRetries = 4;

/** Records an outage as soon as a worker meets it, so that the others wait too. */
export const noticeOutages: Rule = (world) =>
  firstOf(Object.values(world.state.workers), (worker) => noticeOutage(world, worker));

function noticeOutage(world: World, worker: Worker): Event[] {
  if (!worker.error || worker.error.noted || worker.busy || (worker.item && !worker.assignment)) return [];
  const { kind, until } = classify(worker.error, worker.activeAt);
  // With no other model to turn to, a limit with a known end is waited out in the same conversation.
  const assignment = world.state.assignments[worker.assignment ?? ""];
  const isWaitedOut = kind === "used-up" && until && assignment && !otherModel(world, assignment);
  return kind === "wait" || isWaitedOut ? noteOutage(world, worker, until) : [];
}

/** Moves an assignment off a model that has long been failing, if another can take it. */
export function fallBack(world: World, assignment: Assignment): Event[] {
  const { state, profile, now } = world;
  const outage = state.outages[assignment.model];
  const other = outage?.isLong ? otherModel(world, assignment) : undefined;
  if (!outage || !other) return [];
  // A handover loses the conversation, so a model that was failing too is only tried now and then.
  const itsOutage = state.outages[other];
  if (itsOutage?.isLong && now < itsOutage.lastAt + 3 * longestDelay(profile)) return [];
  return handOver(assignment, `kept failing: ${outage.error}`, { passing: true });
}

function otherModel(world: World, { item: id, role, task, model }: Assignment): string | undefined {
  const item = get(world.state.items, id);
  if (!world.profile.roles[role] && task !== scout) return;
  return modelFor(world, { ...item, gaveUp: { ...item.gaveUp, [model]: "failed" } }, role, task).model;
}

/** What becomes of an assignment whose last model call failed. None of it costs the item an attempt. */
export function afterError(world: World, assignment: Assignment, worker: Worker, error: ModelError): Event[] {
  const { profile, now } = world;
  const { model } = assignment;
  const retry = nudge(assignment, "retry", `${model} failed: ${error.text}`);
  // The outage's own delay is over by now.
  if (error.noted) return retry;

  const { kind, until } = classify(error, worker.activeAt);
  if (kind === "used-up") {
    // A reset that has passed must not make us call again at once.
    const restsUntil = Math.max(until ?? now + hour, now + profile.watchdog.backoff);
    return handOver(assignment, `is out of quota: ${error.text}`, { restsUntil });
  }
  if (kind === "person") {
    // Every item would meet the same fault, so no more start on this model until a person retries.
    const reason = `refused the call: ${error.text}`;
    const stop = end(assignment, { kind: "stopped", reason: `${model} ${reason}` });
    return [{ type: "model.rested", model, until: now + hour, reason }, ...stop];
  }
  if (kind === "too-long") {
    // The agent has compacted if it could. A new worker starts from a summary, unless the brief alone was too long.
    return worker.repliedAt > 0
      ? contextFilled(world, assignment)
      : handOver(assignment, `cannot take a brief this long: ${error.text}`, { givesUp: true });
  }

  const retries = assignment.failedCalls;
  if (retries > mostRetries) return handOver(assignment, `kept failing: ${error.text}`, { givesUp: true });
  const nextAt = Math.max(
    worker.activeAt + (kind === "bad-reply" ? 0 : delayAfter(profile, retries, worker.activeAt)),
    until ?? 0,
  );
  world.waits.set(assignment.item, `${model} is next tried at ${timeOf(nextAt)}, and failed: ${error.text}`);
  return waitFor(world, nextAt) ? retry : [];
}

const mostHandovers = 8;

export const contextFilled = ({ state }: World, assignment: Assignment): Event[] =>
  get(state.items, assignment.item).stepRun.handovers >= mostHandovers
    ? end(assignment, { kind: "stopped", reason: `${mostHandovers} workers in a row filled their context` })
    : handOver(assignment, "filled its context");
