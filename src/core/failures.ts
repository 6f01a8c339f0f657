import type { Effect, Failure, OpenEffect } from "./effects.ts";
import type { Event } from "./events.ts";
import { get } from "./lookup.ts";
import type { State } from "./state.ts";
import { start, type World } from "./world.ts";

/** What it means when an effect fails. Each row of the table of effects names one. */
export type OnFailure =
  /** The item stops. If the cause should pass, it is tried again instead, and flagged for a person if that goes on. */
  | { kind: "stop-item" }
  /** It is tried again if the cause should pass, or on `anyError`. After `tries` the rule that asked for it decides. */
  | { kind: "back-off"; tries: number; anyError?: true }
  /**
   * It is tried again for as long as the cause should pass, and shows in `status` and at last in the queue. Any other
   * error is tried again `every` so often or, without that, is left to the rule that asked.
   */
  | { kind: "tell-person"; every?: number };

/** With the delays below, this many tries take about half an hour. */
export const longOutage = 12;
const longestDelay = 300_000;
/** Failures that are further apart than this do not count as in a row. */
export const forgetAfter = 3_600_000;

/** The event that ends a failed effect, with when it is tried again, if it is. */
export function failureEvent(
  state: State,
  effect: OpenEffect,
  onFailure: OnFailure,
  { error, passing, at }: Pick<Failure, "error" | "passing" | "at">,
): Event {
  const count = (lastInRow(state, effect)?.count ?? 0) + 1;
  const delay = retryDelay(onFailure, count, passing);
  return { type: "effect.failed", effect: effect.id, error, passing, retryAt: delay === null ? null : at + delay };
}

const growingDelay = (count: number): number => Math.min(1000 * 2 ** count, longestDelay);

function retryDelay(onFailure: OnFailure, count: number, passing: boolean): number | null {
  const growing = growingDelay(count);
  switch (onFailure.kind) {
    case "stop-item":
      return passing ? growing : null;
    case "back-off":
      return (passing || onFailure.anyError) && count < onFailure.tries ? growing : null;
    case "tell-person":
      return passing ? Math.min(growing, onFailure.every ?? Infinity) : (onFailure.every ?? null);
  }
}

/** Notes a failure: on the step run if the effect is an item's, or else until the effect works or is given up. */
export function keepFailure(state: State, effect: OpenEffect, event: Event<"effect.failed">, at: number): Failure {
  const last = lastInRow(state, effect);
  const count = (last?.count ?? 0) + 1;
  // Version 0.1.0 recorded no `retryAt`.
  const { error, passing, retryAt = passing ? at + growingDelay(count) : null } = event;
  const failure = { error, passing, at, retryAt, count, since: last?.since ?? at };
  if ("item" in effect) {
    const { stepRun } = get(state.items, effect.item);
    if (stepRun.id === effect.stepRun) stepRun.failure = failure;
  } else if (retryAt === null) delete state.failures[failureKey(effect)];
  else state.failures[failureKey(effect)] = failure;
  return failure;
}

function lastInRow(state: State, effect: OpenEffect): Failure | undefined {
  const last = "item" in effect ? get(state.items, effect.item).stepRun.failure : state.failures[failureKey(effect)];
  return last && effect.since - last.at < forgetAfter ? last : undefined;
}

export function failureKey(effect: Pick<Effect, "kind" | "about"> & { worker?: string; issue?: string }): string {
  return `${effect.kind} ${effect.about ?? effect.worker ?? effect.issue ?? ""}`.trim();
}

/** Whether the delay after a failure is over. Only a cause that should pass keeps the pipeline from counting as idle. */
export function mayTryAgain(world: World, failure: Failure | undefined): boolean {
  return !failure?.retryAt || (failure.passing ? world.backedOff(failure.retryAt) : world.due(failure.retryAt));
}

/** Starts an effect of no item, unless it is backing off after a failure. */
export const attempt = (world: World, effect: Effect): Event[] =>
  mayTryAgain(world, world.state.failures[failureKey(effect)]) ? start(effect) : [];
