import type { Branches, Event } from "../events.ts";
import { firstStep, isUnderWay, itemEffects } from "../lookup.ts";
import { type Rule, start } from "../world.ts";

/** Keeps the base from going stale: new commits of the default branch become an item that has only to land. */
export const mergeDefaultBranch: Rule = ({ state, profile, open: items }): Event[] => {
  const { branches } = state;
  if (!branches) return [];
  const open = items.find(({ origin }) => origin === "merge");
  if (open?.status === "stopped" && branches.behind === 0)
    return [{ type: "item.closed", item: open.id, reason: "merged by hand" }];
  const item = mergeItem(branches);
  if (open || branches.behind === 0 || state.items[item]) return [];
  const step = firstStep(profile, "land").name;
  return [{ type: "merge.filed", item, title: `Merge ${branches.default} into ${branches.base}`, step }];
};

export const mergeItem = ({ defaultSha }: Branches): string => `merge-${defaultSha.slice(0, 7)}`;

/** Looks once at each closed item's tree, to remove it or to say why it is kept. */
export const cleanUp: Rule = ({ state, items, due }) => {
  if (isUnderWay(state, "clean")) return [];
  const item = items.find(
    ({ status, stepRun: { results, failure } }) =>
      status === "closed" && !results.clean && (!failure || (failure.retryAt !== null && due(failure.retryAt))),
  );
  return item && !itemEffects(state).some((effect) => effect.item === item.id)
    ? start({ kind: "clean", item: item.id })
    : [];
};
