import type { Profile } from "../../profile/schema.ts";
import type { Step } from "../../profile/steps.ts";
import type { Item } from "../item.ts";
import type { Ending } from "../worker.ts";

/** The task of the worker that names an item's files when the search finds none. */
export const scout = "scout/files";
/** The most that one file takes of a brief. */
export const charsPerFile = 1500;
const smallBrief = 4000;

/** A writing step, as its scout takes it. */
export const scouting = (step: Step): Step => ({
  ...step,
  role: "scout",
  prompt: "scout",
  writes: false,
  result: undefined,
});

export const namedIn = (ending: Ending): string[] =>
  ending.kind === "done" ? (ending.summary.match(/[\p{L}\p{N}_@/-]*[./][\p{L}\p{N}_@./-]+/gu) ?? []).slice(0, 8) : [];

/** A writer's models, in the order to try them. With both tiers, it starts on the one that fits its brief. */
export function byTier({ tiers: { small, big } }: Profile, { located }: Item, list: string[]): string[] {
  if (!located || !small || !big || !list.includes(small) || !list.includes(big)) return list;
  const { files, size, named = [] } = located;
  const isSmall = files.length + named.length > 0 && size + named.length * charsPerFile <= smallBrief;
  return [...new Set([isSmall ? small : big, ...list])];
}
