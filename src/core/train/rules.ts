import type { Event } from "../events.ts";
import { attempt } from "../failures.ts";
import { trainInputs } from "../inputs.ts";
import type { Item } from "../item.ts";
import { unblocking } from "../items/dependencies.ts";
import { entryOfType, isUnderWay } from "../lookup.ts";
import type { Chain, Round } from "../state.ts";
import { mostLostRaces } from "../steps/land.ts";
import { stop } from "../steps/moves.ts";
import { dueAfter, isDue, mayStartTimedWork, workRanOut } from "../timers/rules.ts";
import { timerNamed } from "../timers/state.ts";
import { expectsPushes, noItem, type Rule, type World, whyNotLand } from "../world.ts";
import {
  gateName,
  gateTiming,
  hasSlotForSuite,
  isApprovedByHand,
  isScheduled,
  joinedAt,
  membersOf,
  tipOf,
} from "./members.ts";
import { check, endRound, isBeingChecked, search } from "./search.ts";

// Ready changes are stacked on the base in one chain. Whenever a slot is free, those that wait go on top, and the whole
// suite runs there. The chain lands as far as its highest green commit, and a red one is searched for its culprit.

export const runTrain: Rule = (world) => {
  const { state, profile, only } = world;
  const { round } = state.train;
  // A command that lands nothing leaves the train as it is.
  if (only === noItem) return [];
  if (!round) return begin(world);
  if (isUnderWay(state, "chain", "push-chain")) return [];

  const isOutdated = Boolean(round.atOnce) === isScheduled(profile);
  const members = isOutdated ? [] : readyMembers(world, round);
  if (members.length === 0) return endRound(null);
  // The next round begins at once, and counts its lost races anew.
  if (round.atOnce && round.races > 0 && expectsPushes(world)) return endRound(null);
  const problem = round.races > mostLostRaces ? `the base moved during each of ${round.races} runs` : round.error;
  if (problem) return giveUp(round, members, problem);
  if (state.paused && !round.atOnce) return [];

  const { chain } = round;
  const links = chain?.links ?? [];
  const gone = links.findIndex(
    (link) => !members.some((item) => item.id === link.item && joinedAt(item) === link.joined),
  );
  if (gone !== -1) return [{ type: "gate.cut", keep: gone }];
  const moves = chain && links.length > 0 ? moveChain(world, round, chain) : undefined;
  if (moves) return moves;

  const linked = new Set([...links.map(({ item }) => item), ...round.leftBehind]);
  const waiting = members.filter(({ id }) => !linked.has(id));
  if (waiting.length === 0 || !hasSlotForSuite(world)) return [];
  // If the train is red, those in front land first. A prerequisite always unblocks more than what waits for it. A
  // scheduled train keeps the order that `status` has shown all day.
  const unblocks = unblocking(state, waiting);
  const ordered = round.atOnce
    ? waiting.toSorted((a, b) => Number(unblocks.get(b)) - Number(unblocks.get(a)))
    : waiting;
  const items = ordered.map((item) => ({ id: item.id, joined: joinedAt(item) as number }));
  return attempt(world, { kind: "chain", items, ...(chain && links.length > 0 && { top: chain }) });
};

/** Lands what is green, searches what is red, or checks the top. Gives nothing if more may board. */
function moveChain(world: World, round: Round, chain: Chain): Event[] | undefined {
  const inputs = trainInputs(world.profile);
  const commits = [chain.base, ...chain.links.map(({ sha }) => sha)];
  const runs = commits.map((commit) => round.runs.findLast((run) => run.sha === commit && run.inputs === inputs));
  const green = runs.findLastIndex((run) => run?.complete && !run.part);
  if (green > 0)
    return attempt(world, { kind: "push-chain", chain: { ...chain, links: chain.links.slice(0, green) }, inputs });
  if (runs.some((run) => run?.part)) return search(world, chain, commits, runs);
  return isBeingChecked(world, [tipOf(chain)]) ? undefined : check(world, chain, { sha: tipOf(chain), upTo: null });
}

function readyMembers(world: World, round?: Round): Item[] {
  const { state, profile, only } = world;
  if (profile.tracker.dry_run) return [];
  const linked = new Set(round?.chain?.links.map(({ item }) => item));
  return membersOf(state, (item) => {
    if ((only ?? item.id) !== item.id || whyNotLand(world, item) || state.outside.includes(item.id)) return false;
    if (isScheduled(profile)) return Number(joinedAt(item)) <= (round?.began ?? Infinity);
    return !state.paused || linked.has(item.id) || isApprovedByHand(item);
  });
}

function begin(world: World): Event[] {
  const { state, profile } = world;
  if (isScheduled(profile)) return world.only === undefined ? beginOnSchedule(world) : [];
  // On a red base, only a newcomer is worth a run: it may be the change that mends it.
  const after = entryOfType(state, "red-base") ? state.train.redBaseAt : 0;
  const isWanted =
    world.open.some((item) => item.stepRun.joined) &&
    readyMembers(world).some((item) => Number(joinedAt(item)) > after);
  return isWanted && !state.landing ? [{ type: "gate.began", next: null, atOnce: true }] : [];
}

function beginOnSchedule(world: World): Event[] {
  const timer = timerNamed(world.state, gateName);
  if (!timer || !(isDue(world, timer) || isFreed(world)) || !mayStartTimedWork(world)) return [];
  return [{ type: "gate.began", next: dueAfter(gateTiming(world.profile), world.now) }];
}

/**
 * Whether items can land now that a person has closed their prerequisite. No worker has gone idle in that case, so the
 * timer of a gate that runs when work runs out would never fire.
 */
function isFreed(world: World): boolean {
  const { state, profile } = world;
  if (profile.gate.on !== "idle" || state.worked || entryOfType(state, "gate")) return false;
  return readyMembers(world).length > 0 && workRanOut(world);
}

/** A scheduled train has a next time. Any other would leave again at once, so its items stop. */
function giveUp({ atOnce }: Round, members: Item[], problem: string): Event[] {
  if (!atOnce) return endRound(problem);
  return [...members.flatMap((item) => stop({ item }, `${item.step}: ${problem}`)), ...endRound(null)];
}
