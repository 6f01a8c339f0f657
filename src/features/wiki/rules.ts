import { codeHead } from "../../core/evidence.ts";
import { itemOf } from "../../core/lookup.ts";
import { readyVerdict } from "../../core/steps/review.ts";
import { type FeatureRules, start } from "../../core/world.ts";
import type { Step } from "../../profile/steps.ts";
import { schemas } from "./events.ts";
import { hasUnpublishedPages, reducers } from "./state.ts";

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  addsOutsideFiles: ({ wiki }) => wiki.enabled,

  // A change to the pages alone lands by being published.
  landsAlone: (_world, { tree }) => tree?.code?.head === null,
  land: ({ item }, tree) => (codeHead(tree) ? undefined : start({ kind: "wiki", item: item.id })),

  // Other pages are published once their code has landed, and the item has left the landing queue.
  beforeStep(at) {
    const { item, step } = at;
    if (!item.landed || step.kind === "land" || !hasUnpublishedPages(item)) return;
    // A merge by hand may come before any review has passed the pages.
    const review = at.world.profile.steps.findLast(({ kind }) => kind === "review") as Step;
    return readyVerdict(item, review) ? start({ kind: "wiki", item: item.id }) : undefined;
  },

  describe: (event, { effects }) =>
    event.type === "effect.done" && event.kind === "wiki"
      ? [itemOf(effects[event.effect]), "published its pages to the wiki"]
      : undefined,
};
