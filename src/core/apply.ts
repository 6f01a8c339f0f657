import { archiveReducers } from "./archive/state.ts";
import { clockReducers } from "./deadlines.ts";
import type { Effect, Failure, OpenEffect, Outcome } from "./effects.ts";
import type { Stamped } from "./events.ts";
import { failureKey, keepFailure } from "./failures.ts";
import { trackerReducers } from "./issues/state.ts";
import { byHandReducers } from "./items/by-hand.ts";
import { lostReducers } from "./items/lost.ts";
import { resultReducers } from "./items/results.ts";
import { itemReducers } from "./items/state.ts";
import { entryOfType, get } from "./lookup.ts";
import { notificationReducers } from "./queue/notifications.ts";
import { queueReducers, removeEntry } from "./queue/state.ts";
import type { Reducers } from "./reducers.ts";
import { staleReducers } from "./stale.ts";
import type { State } from "./state.ts";
import { timerReducers } from "./timers/state.ts";
import { trainReducers } from "./train/state.ts";
import { assignmentReducers } from "./workers/assignments.ts";
import { escalationReducers } from "./workers/escalation.ts";
import { outageReducers } from "./workers/outages.ts";
import { workerReducers } from "./workers/state.ts";

/** Gives the function that applies an event to a state, in place. Features see an event before the core does. */
export function applier(features: Reducers[]): (state: State, event: Stamped) => void {
  const parts = [...features, ...coreReducers];
  const byType = Map.groupBy(
    parts.flatMap(({ on = {} }) => Object.entries(on)),
    ([type]) => type,
  );
  const byKind = Map.groupBy(
    parts.flatMap(({ onEffect = {} }) => Object.entries(onEffect)),
    ([kind]) => kind,
  );
  const reducersOf = ({ kind }: Effect): AnyEffectReducers[] =>
    byKind.get(kind)?.map(([, reducers]) => reducers as AnyEffectReducers) ?? [];

  return (state, event) => {
    const at = Date.parse(event.at);
    state.seq = event.seq;
    if (event.type === "effect.started") {
      const effect = openEffect(state, event.effect, at);
      for (const { started } of reducersOf(effect)) started?.(state, effect, at);
    } else if (event.type === "effect.done") {
      const effect = endEffect(state, event.effect);
      if ("item" in effect) keepResult(state, effect, event);
      else delete state.failures[failureKey(effect)];
      for (const { done } of reducersOf(effect)) done?.(state, effect, event.result, at);
    } else if (event.type === "effect.failed") {
      const effect = endEffect(state, event.effect);
      const failure = keepFailure(state, effect, event, at);
      for (const { failed } of reducersOf(effect)) failed?.(state, effect, failure);
    } else {
      for (const [, reduce] of byType.get(event.type) ?? []) reduce(state, event as never, at);
    }
  };
}

type AnyEffectReducers = {
  started?(state: State, effect: OpenEffect, at: number): void;
  done?(state: State, effect: OpenEffect, result: unknown, at: number): void;
  failed?(state: State, effect: OpenEffect, failure: Failure): void;
};

function openEffect(state: State, effect: Effect, at: number): OpenEffect {
  const id = `e${state.seq}`;
  const item = "item" in effect ? get(state.items, effect.item) : undefined;
  state.effects[id] = { ...effect, id, since: at, stepRun: item?.stepRun.id ?? null };
  if (item?.step && item.status !== "closed") state.worked = true;
  return get(state.effects, id);
}

function endEffect(state: State, id: string): OpenEffect {
  const effect = get(state.effects, id);
  delete state.effects[id];
  return effect;
}

/** Only the step run that asked for an effect acts on its result. */
function keepResult(state: State, effect: OpenEffect & { item: string }, { kind, result }: Outcome): void {
  const { stepRun } = get(state.items, effect.item);
  if (stepRun.id !== effect.stepRun) return;
  Object.assign(stepRun.results, { [kind]: result });
  stepRun.failure = null;
}

const runReducers: Reducers = {
  on: {
    // A new process gives everything that was failing a fresh try.
    "supervisor.started"(state) {
      state.failures = {};
      state.problems = {};
    },
    paused(state) {
      state.paused = true;
    },
    resumed(state, { cap }) {
      state.paused = false;
      if (cap) state.raisedCap = cap;
    },
    "cap.set"(state, { day, usd }) {
      state.raisedCap = { day, usd };
    },
    "milestone.pointed"(state, { milestone }) {
      state.pointed = milestone;
      state.pausedMilestones = state.pausedMilestones.filter((name) => milestone !== null && name !== milestone);
    },
    "milestone.paused"(state, { milestone }) {
      if (state.pointed === milestone) state.pointed = null;
      state.pausedMilestones.push(milestone);
    },
    "branches.seen"(state, { branches }) {
      if (branches.baseSha !== state.branches?.baseSha) removeEntry(state, entryOfType(state, "red-base"));
      state.branches = branches;
    },
    "task.failed"(state, { task, error }, at) {
      state.problems[task] = { error, since: state.problems[task]?.since ?? at };
    },
    "task.recovered"(state, { task }) {
      delete state.problems[task];
    },
  },
};

const coreReducers = [
  runReducers,
  itemReducers,
  staleReducers,
  archiveReducers,
  resultReducers,
  byHandReducers,
  lostReducers,
  assignmentReducers,
  escalationReducers,
  workerReducers,
  outageReducers,
  clockReducers,
  trainReducers,
  queueReducers,
  notificationReducers,
  trackerReducers,
  timerReducers,
];
