import type { Entry } from "../entry.ts";
import type { Event } from "../events.ts";
import { entryFrom, get, isHandled, itemEffects, workerState } from "../lookup.ts";
import { modelFor } from "../models.ts";
import { atDailyCap } from "../money.ts";
import { dollars, lasting, sumUsage } from "../usage.ts";
import { firstOf, type Rule, raise, start, type World } from "../world.ts";

// Rules that bring something to a person's attention, once, and take it away again when its cause has gone.

/** Flags an item if work on it goes on for too long. Time spent waiting for its turn or for a person is not counted. */
export const flagStuck: Rule = ({ state, profile, active, due }) =>
  firstOf([...active, ...itemEffects(state)], ({ item: id, since }) => {
    const { status, step, stepRun } = get(state.items, id);
    if (status !== "running" || stepRun.flag || !due(since + profile.watchdog.step)) return [];
    return [
      { type: "item.flagged", item: id, reason: `stuck? It has been at ${step} for ${lasting(profile.watchdog.step)}` },
    ];
  });

export const flagOverBudget: Rule = ({ state, profile: { budget } }) =>
  firstOf(Object.values(state.workers), (worker) => {
    if (!worker.item) return [];
    const item = get(state.items, worker.item);
    const { usd, turns } = sumUsage(Object.values(item.spend));
    if (item.overBudget || (usd <= budget.item_usd && turns <= budget.item_turns)) return [];
    const reason = `over its budget of ${dollars(budget.item_usd)} and ${budget.item_turns} turns, at ${dollars(usd)} and ${turns} turns`;
    return [{ type: "item.overspent", item: item.id, reason }];
  });

export const announceCap: Rule = (world) => {
  const entry = entryFrom(world.state, "daily cap");
  const text = atDailyCap(world) && world.outOfMoney;
  if (text) return entry ? [] : raise({ kind: "budget", item: null, text, choices: [], source: "daily cap" });
  return entry ? [{ type: "entry.closed", entry: entry.id }] : [];
};

export const tendQueue: Rule = (world) => firstOf(Object.values(world.state.queue), (entry) => tend(world, entry));

function tend(world: World, entry: Entry): Event[] {
  const { state, profile, due } = world;
  const { id, item, seat, kind, at, raised = 0 } = entry;
  // A quota that has come back, or a model added to the profile, answers this entry.
  if (item && seat)
    return profile.roles[seat.role] && modelFor(world, get(state.items, item), seat.role, seat.name).model
      ? [{ type: "entry.closed", entry: id }]
      : [];
  if (kind !== "question") return [];
  if (raised < 2)
    return due(at + (raised + 1) * profile.watchdog.question)
      ? [{ type: raised ? "entry.set-aside" : "entry.raised", entry: id }]
      : [];
  const worker = state.workers[state.assignments[entry.assignment ?? ""]?.worker ?? ""];
  const unused =
    worker?.window &&
    workerState(state, worker) === "idle" &&
    !isHandled(state, worker) &&
    due(worker.activeAt + profile.watchdog.question);
  return unused ? start({ kind: "close", worker: worker.name }) : [];
}
