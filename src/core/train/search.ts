import type { Step } from "../../profile/steps.ts";
import type { Effect } from "../effects.ts";
import type { Event } from "../events.ts";
import { attempt } from "../failures.ts";
import type { Item } from "../item.ts";
import { redBaseEntry } from "../items/results.ts";
import { entryOfType, get, stepOf, underWay } from "../lookup.ts";
import type { Chain, Round } from "../state.ts";
import { failed } from "../steps/checks.ts";
import { whyNothingStarts } from "../steps/moves.ts";
import { freeTree } from "../steps/trees.ts";
import { raise, type World } from "../world.ts";
import { gateName, hasSlotForSuite, isScheduled } from "./members.ts";

type Run = Round["runs"][number];

export const endRound = (problem: string | null): Event[] => [{ type: "gate.ended", problem }];

export const isBeingChecked = ({ state }: World, commits: string[]): boolean =>
  underWay(state, "gate").some(({ sha, calledOff }) => !calledOff && commits.includes(sha));

export function check(world: World, { base }: Chain, run: Pick<Effect<"gate">, "sha" | "upTo" | "only">): Event[] {
  if (!hasSlotForSuite(world) || whyNothingStarts(world, { evenPaused: true })) return [];
  return attempt(world, { kind: "gate", ...run, base, tree: freeTree(world.state, gateName) });
}

export const soughtBy = ({ upTo, only = [] }: Pick<Effect<"gate">, "upTo" | "only">): string =>
  [upTo, ...only].join("\n");

/**
 * Finds a commit that is red while the one before it is green, by the failing tests alone if they fail so. What lies
 * below it lands first, so that its coder finds the fault on the base. The base is run only if all the rest points to it.
 */
export function search(world: World, chain: Chain, commits: string[], runs: (Run | undefined)[]): Event[] {
  const bad = runs.findIndex((run) => run?.part);
  const red = runs[bad] as Run;
  if (bad === 0) return blameBase(world, red);
  if (bad < chain.links.length) return [{ type: "gate.cut", keep: bad }];

  const narrowed = { upTo: red.part, only: red.failedFiles };
  const good = runs.findLastIndex((run, index) => index < bad && (run?.complete || run?.sought === soughtBy(narrowed)));
  if (isBeingChecked(world, commits.slice(0, bad))) return [];
  if (bad - good > 1)
    return check(world, chain, { sha: commits[Math.floor((Math.max(good, 0) + bad) / 2)] as string, ...narrowed });
  if (good > 0) return check(world, chain, { sha: commits[good] as string, upTo: null });
  return blame(world, get(world.state.items, chain.links[0]?.item as string), red);
}

function blame(world: World, item: Item, { sha, part, failure, log }: Run): Event[] {
  const step = stepOf(world.profile, item) as Step;
  const what = isScheduled(world.profile) ? `the gate's part "${part}" is red` : `the check "${part}" is red`;
  const text = `The check "${part}" passes on the base as it now is, and fails once this change is added.\n\n${failure}`;
  return [{ type: "gate.red", sha, part, guilty: item.id, log }, ...failed({ world, item, step }, what, text)];
}

function blameBase({ state, profile }: World, { sha, part, failure, log }: Run): Event[] {
  const red: Event = { type: "gate.red", sha, part, guilty: null, log };
  if (isScheduled(profile))
    return [red, ...endRound(`the base itself is red on "${part}", so no item is to blame\n\n${failure}`)];
  const isNew = !entryOfType(state, "red-base") && state.branches?.baseSha === sha;
  return [red, ...(isNew ? raise(redBaseEntry(part, failure)) : []), ...endRound(null)];
}
