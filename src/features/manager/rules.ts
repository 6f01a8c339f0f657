import { dailyAllowance, reached } from "../../core/budget.ts";
import { deadline } from "../../core/deadlines.ts";
import type { Entry } from "../../core/entry.ts";
import type { Event } from "../../core/events.ts";
import { isHandled, workerState } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { usableModels } from "../../core/workers/models.ts";
import { replacement } from "../../core/workers/watchdog.ts";
import { type Assistant, type FeatureRules, firstOf, type Rule, type Said, type World } from "../../core/world.ts";
import { manager, schemas } from "./events.ts";
import { isUnexplainedStop, reducers } from "./state.ts";

const assistant: Assistant = {
  role: manager,
  // Without a manager in the profile, one is hired only for an entry that requests work, such as a build order.
  models: ({ roles }) => roles.manager ?? roles.planner ?? roles.coder ?? [],
  takesQuestions: ({ roles }) => roles.manager !== undefined,
};

/** Puts one entry at a time to the manager. Whatever goes wrong with that, the entry goes on to the person. */
const consultManager: Rule = (world) => {
  const { state, profile, backedOff } = world;
  const entries = entriesForManager(world);
  const worker = state.workers[manager];
  const isReady =
    worker && !worker.dismissed && workerState(state, worker) === "idle" && !replacement(world, worker)[0];
  const isAsked = entries.some((entry) => entry.manager === "asked");
  return firstOf(entries, (entry): Event[] => {
    const pass = (reason: string): Event[] => [{ type: "manager.passed", entry: entry.id, reason }];
    if (worker?.exit || worker?.unreachable) return pass(worker.exit ?? "did not get the message");
    if (backedOff(deadline(world, entry.at, profile.watchdog.silence))) return pass("took too long");
    const obstacle = unavailable(world);
    if (entry.manager === "asked") {
      if (!isReady) return [];
      if (worker.aborted) return pass(`was cut off${obstacle ? `: ${obstacle}` : ""}`);
      return pass(worker.error ? `failed: ${worker.error.text}` : "left it to you");
    }
    if (obstacle) return pass(`was not asked: ${obstacle}`);
    return isReady && !isAsked ? [{ type: "manager.asked", entry: entry.id }] : [];
  });
};

/** Keeps a manager for as long as one is wanted. The core's watchdog dismisses one that cannot go on. */
const keepManager: Rule = (world): Event[] => {
  const { state, profile } = world;
  const worker = state.workers[manager];
  const wanted = profile.roles.manager || entriesForManager(world).length > 0;
  if (!worker) {
    const [model] = wanted ? usableModels(world, assistant) : [];
    return model ? [{ type: "manager.hired", model }] : [];
  }
  if (wanted || worker.dismissed || worker.busy || isHandled(state, worker)) return [];
  return [{ type: "worker.dismissed", worker: manager, reason: "is no longer needed" }];
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  protects: ({ manager }) => manager.rulings,
  assistant,
  first: [consultManager, keepManager],
  describe,
};

function entriesForManager({ state, profile }: World): Entry[] {
  return Object.values(state.queue).filter(
    (entry) => entry.manager !== "over" && (entry.held || (profile.roles.manager && isUnexplainedStop(state, entry))),
  );
}

function unavailable(world: World): string | undefined {
  const { state, profile, now } = world;
  const { usd, unpriced } = dailyAllowance(state, profile, manager, now);
  if (state.paused) return "the pipeline is paused";
  if (reached(0, usd) || unpriced <= 0) return "its cap for today is reached";
  const hasModel = state.workers[manager] || usableModels(world, assistant).length > 0;
  return world.outOfMoney ?? (hasModel ? undefined : "no model is left for it");
}

function describe(event: Event, { queue }: State): Said {
  switch (event.type) {
    case "manager.asked":
      return [queue[event.entry]?.item, `the manager was asked about ${event.entry}`];
    case "manager.passed":
      return [queue[event.entry]?.item, `${event.entry} needs you: the manager ${event.reason}`];
    case "manager.settled":
      return [queue[event.entry]?.item, `the manager settled it: ${event.answer} (citing ${event.ruling})`];
    case "manager.advised":
      return [queue[event.entry]?.item, `the manager recommends ${event.action}: ${event.reason}`];
    default:
      return;
  }
}
