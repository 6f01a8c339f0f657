import { atDailyCap } from "../budget.ts";
import { hasLasted } from "../deadlines.ts";
import { type Entry, standingNotice } from "../entry.ts";
import type { Event } from "../events.ts";
import { attempt, forgetAfter, longOutage } from "../failures.ts";
import { entryFrom, entryOfType, get, isHandled, itemEffects, usageOf, workerState } from "../lookup.ts";
import { dollars, lasting } from "../usage.ts";
import { modelFor } from "../workers/models.ts";
import { close, firstOf, type Rule, raise, type World } from "../world.ts";

// Rules that bring something to a person's attention, once, and take it away again when its cause has gone.

/** Flags an item if work on it goes on for too long. Time spent waiting for its turn, a provider or a person is not counted. */
export const flagStuck: Rule = (world) => {
  const { state, profile, active } = world;
  const atWork = [...active.filter(({ model }) => !state.outages[model]), ...itemEffects(state)];
  return firstOf(atWork, ({ item: id, since }) => {
    const { status, step, stepRun } = get(state.items, id);
    if (status !== "running" || stepRun.flag || !hasLasted(world, since, profile.watchdog.step)) return [];
    const reason = `stuck? It has been at ${step} for ${lasting(profile.watchdog.step)}`;
    return [{ type: "item.flagged", item: id, reason }];
  });
};

export const flagOverBudget: Rule = ({ state, profile: { budget } }) =>
  firstOf(Object.values(state.workers), (worker) => {
    if (!worker.item) return [];
    const item = get(state.items, worker.item);
    const { usd, turns } = usageOf(item);
    if (item.overBudget || (usd <= budget.item_usd && turns <= budget.item_turns)) return [];
    const reason = `over its budget of ${dollars(budget.item_usd)} and ${budget.item_turns} turns, at ${dollars(usd)} and ${turns} turns`;
    return [{ type: "item.overspent", item: item.id, reason }];
  });

export const announceCap: Rule = (world) => {
  const entry = entryOfType(world.state, "daily-cap");
  const text = atDailyCap(world) && world.outOfMoney;
  if (text) return entry ? [] : raise({ type: "daily-cap", kind: "budget", item: null, text, choices: [] });
  return entry ? close(entry) : [];
};

/** An effect of no item that has failed for about half an hour has a notice, until it works. One shows at a time. */
export const reportLongFailures: Rule = ({ state, due }) => {
  const failing = Object.entries(state.failures).filter(
    ([key, { count, retryAt }]) =>
      // A kind of effect may have a notice of its own, which says more.
      count >= longOutage && !entryFrom(state, key.split(" ")[0] as string) && !due(Number(retryAt) + forgetAfter),
  );
  const shown = entryFrom(state, "failures") as Entry<"notice"> | undefined;
  if (shown) return failing.some(([key]) => key === shown.failure) ? [] : close(shown);
  return firstOf(failing, ([key, { error }]) => {
    const text = `"${key}" keeps failing, and is tried again until it works.\n\n${error}`;
    return raise({ ...standingNotice("failures", text), failure: key });
  });
};

export const tendQueue: Rule = (world) =>
  firstOf(Object.values(world.state.queue), (entry) => {
    if (entry.type === "no-model") return hasModelAgain(world, entry) ? close(entry) : [];
    return entry.type === "question" ? tendQuestion(world, entry) : [];
  });

/** A quota may have come back, or a model may have been added to the profile. */
function hasModelAgain(world: World, { item, role, task }: Entry<"no-model">): boolean {
  if (!item || !world.profile.roles[role]) return false;
  return modelFor(world, get(world.state.items, item), role, task).model !== undefined;
}

/** An unanswered question is raised again, then set aside, and at last its worker's window is closed to free memory. */
function tendQuestion(world: World, { id, assignment, at, raised = 0 }: Entry<"question">): Event[] {
  const { state, profile } = world;
  const patience = profile.watchdog.question;
  if (raised < 2)
    return hasLasted(world, at, (raised + 1) * patience)
      ? [{ type: raised ? "entry.set-aside" : "entry.raised", entry: id }]
      : [];
  const worker = state.workers[state.assignments[assignment]?.worker ?? ""];
  if (!worker?.window || workerState(state, worker) !== "idle" || isHandled(state, worker)) return [];
  return hasLasted(world, worker.activeAt, patience)
    ? attempt(world, { kind: "close", worker: worker.name, keep: true })
    : [];
}
