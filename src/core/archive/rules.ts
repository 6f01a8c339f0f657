import { isWrittenBack } from "../issues/write-back.ts";
import { hasIssue, type Item } from "../item.ts";
import { mergeItem } from "../items/upkeep.ts";
import { itemOf } from "../lookup.ts";
import type { State } from "../state.ts";
import type { Rule, World } from "../world.ts";

const mostAtOnce = 1000;
const keptDays = 60;

/**
 * Moves finished items out of the state once they are old, or too many. Some slack lets them go in batches. It sets
 * no time to wake: a state that nothing changes does not grow.
 */
export const archiveOldRecords: Rule = (world) => {
  const { state, profile, now } = world;
  const { after, keep } = profile.archive;
  const finished = world.items.filter(isFinished);
  const excess = finished.length > keep * 1.25 ? finished.length - keep : 0;
  const isOld = ({ since }: Item): boolean => now - since >= after;
  const due = excess > 0 ? finished.sort((a, b) => a.since - b.since) : finished;
  const items = unneeded(
    world,
    due.filter((item, index) => index < excess || isOld(item)),
  );
  const known = Object.keys(state.days);
  const days = known.length > keptDays * 1.25 ? known.sort().slice(0, -keptDays) : [];
  return items.length + days.length > 0 ? [{ type: "archived", items: items.slice(0, mostAtOnce), days }] : [];
};

/** Its issue is closed, so whatever depends on it is free to go on, and neither its tree nor the mirror holds unlanded work. */
function isFinished(item: Item): boolean {
  const { status, stepRun, issue, tree, landed } = item;
  if (status !== "closed" || stepRun.results.clean?.kept !== null) return false;
  return (
    item.origin === "merge" ||
    item.origin === "revert" ||
    (hasIssue(item) && !issue.open && (landed !== null || !tree?.change))
  );
}

/** The ids of those items that no rule will look for again. */
function unneeded(world: World, items: Item[]): string[] {
  const { state, profile, features } = world;
  // In a dry run a closed item's issue stays open, and would be taken for a new one.
  if (items.length === 0 || profile.tracker.dry_run) return [];
  const named = namedItems(state);
  const isNeeded = (item: Item): boolean =>
    named.has(item.id) || !isWrittenBack(world, item) || features.some(({ needs }) => needs?.(world, item));
  return items.filter((item) => !isNeeded(item)).map(({ id }) => id);
}

function namedItems({ workers, queue, effects, train, branches }: State): Set<unknown> {
  return new Set([
    ...[...Object.values(workers), ...Object.values(queue)].map(({ item }) => item),
    ...Object.values(effects).flatMap((effect) => [
      itemOf(effect),
      "issue" in effect && effect.issue,
      ...(effect.kind === "chain" ? effect.items.map(({ id }) => id) : (effect.lands ?? [])),
    ]),
    ...(train.round?.chain?.links.map(({ item }) => item) ?? []),
    // Without its item, a merge that was abandoned would be filed again.
    branches && branches.behind > 0 && mergeItem(branches),
  ]);
}
