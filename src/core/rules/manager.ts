import type { Entry } from "../entry.ts";
import type { Event } from "../events.ts";
import { get, isHandled, workerState } from "../lookup.ts";
import { isUnexplained, manager, managerAllowance, managerModels } from "../manager.ts";
import { hour, isFull, reached } from "../money.ts";
import type { Worker } from "../worker.ts";
import type { Rule, World } from "../world.ts";
import { firstOf } from "../world.ts";

const restartDelay = 30_000;

/** Puts one entry at a time to the manager. Whatever goes wrong with that, the entry goes on to the person. */
export const consultManager: Rule = (world) => {
  const { state, profile, backedOff } = world;
  const entries = consults(world);
  const worker = state.workers[manager];
  const isIdle = worker && !worker.dismissed && workerState(state, worker) === "idle" && !replaced(world, worker);
  const asked = entries.some((entry) => entry.manager === "asked");
  return firstOf(entries, (entry): Event[] => {
    const pass = (reason: string): Event[] => [{ type: "manager.passed", entry: entry.id, reason }];
    if (worker?.exit || worker?.unreachable) return pass(worker.exit ?? "did not get the message");
    if (backedOff(entry.at + profile.watchdog.silence)) return pass("took too long");
    const obstacle = unavailable(world);
    if (entry.manager === "asked") {
      if (!isIdle) return [];
      if (worker.aborted) return pass(`was cut off${obstacle ? `: ${obstacle}` : ""}`);
      return pass(worker.error ? `failed: ${worker.error}` : "left it to you");
    }
    if (obstacle) return pass(`was not asked: ${obstacle}`);
    return isIdle && !asked ? [{ type: "manager.asked", entry: entry.id }] : [];
  });
};

/** Keeps a manager, on the first of its models that works, for as long as one is wanted. */
export const keepManager: Rule = (world): Event[] => {
  const { state, profile, due } = world;
  const worker = state.workers[manager];
  const wanted = profile.roles.manager || consults(world).length > 0;
  if (!worker) {
    const [model] = wanted ? usable(world) : [];
    return model ? [{ type: "manager.hired", model }] : [];
  }
  if (worker.dismissed || isHandled(state, worker)) return [];
  if (!wanted) return worker.busy ? [] : [{ type: "manager.dismissed", reason: "is no longer needed" }];
  if (worker.exit)
    return due(worker.activeAt + restartDelay) ? [{ type: "worker.exited", worker: manager, exit: null }] : [];
  const why = worker.busy ? hung(world, worker) : replaced(world, worker);
  return why ? [{ type: "manager.dismissed", ...why }] : [];
};

function consults({ state, profile }: World): Entry[] {
  return Object.values(state.queue).filter(({ manager: stage, kind, item }) =>
    stage
      ? stage !== "over"
      : kind === "stop" && item && profile.roles.manager && isUnexplained(get(state.items, item)),
  );
}

function unavailable(world: World): string | undefined {
  const { state, profile, now } = world;
  const { usd, unpriced } = managerAllowance(state, profile, now);
  if (state.paused) return "the pipeline is paused";
  if (reached(0, usd) || unpriced <= 0) return "its cap for today is reached";
  return world.outOfMoney ?? (state.workers[manager] || usable(world)[0] ? undefined : "no model is left for it");
}

const usable = ({ state: { resting }, profile, due }: World): string[] =>
  managerModels(profile).filter((model) =>
    [model, `${manager} ${model}`].every((key) => due(resting[key]?.until ?? 0)),
  );

type Dismissal = { reason: string; restsUntil?: number };

/** When its model may be tried again, if there is another to use meanwhile. */
const restFor = (world: World, { model }: Worker): number | undefined =>
  usable(world).some((other) => other !== model) ? world.now + hour / 4 : undefined;

function hung(world: World, worker: Worker): Dismissal | undefined {
  if (worker.tools.length === 0 && world.due(worker.activeAt + world.profile.watchdog.silence))
    return { reason: "went silent", restsUntil: restFor(world, worker) };
}

/** A failing model is kept if it is the last, so that the conversation is too. */
function replaced(world: World, worker: Worker): Dismissal | undefined {
  const { model, error } = worker;
  if (worker.unreachable) return { reason: "did not get a message" };
  if (!managerModels(world.profile).includes(model)) return { reason: "is no longer in the profile" };
  if (isFull(world.profile, worker)) return { reason: "filled its context" };
  const restsUntil = error && restFor(world, worker);
  if (restsUntil) return { reason: `failed: ${error}`, restsUntil };
}
