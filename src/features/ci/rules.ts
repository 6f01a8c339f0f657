import type { Event } from "../../core/events.ts";
import { attempt } from "../../core/failures.ts";
import { underWay } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { type FeatureRules, firstOf, noItem, type Rule, type Said } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { askAboutRedBase, whyNotOnRedBase } from "./red-base.ts";
import { beforeShowingStack } from "./reviewed.ts";
import { isWanted, reducers } from "./state.ts";

/** A branch goes once its run has ended or been called off. One whose supervisor stopped stays, to be picked up. */
const removeBranches: Rule = (world) => {
  const { state, only } = world;
  if (only === noItem) return [];
  return firstOf(Object.entries(state.ci.branches), ([branch, { run, sha }]) => {
    const isGoing = underWay(state, "ci-remove").some((effect) => effect.branch === branch);
    return isGoing || isWanted(state, run) ? [] : attempt(world, { kind: "ci-remove", about: branch, branch, sha });
  });
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  initial: () => ({ ci: { branches: {}, commits: [], red: null, ignored: [], greenAt: 0 } }),
  first: [askAboutRedBase],
  last: [removeBranches],
  inCommand: [askAboutRedBase, removeBranches],
  beforeStep: beforeShowingStack,
  whyNotLand: whyNotOnRedBase,
  needs: ({ state }, { id }) => state.ci.red?.mending.includes(id) ?? false,
  describe,
};

function describe(event: Event, state: State): Said {
  switch (event.type) {
    case "ci.asked":
      return [null, `CI runs ${event.sha.slice(0, 7)} on the branch ${event.branch}`];
    case "ci.lost":
      return [null, `CI has to run ${event.sha.slice(0, 7)} again: ${event.why}`];
    case "ci.red":
      return [null, `CI is red on the base at ${event.sha.slice(0, 7)}: ${event.names.join(", ")}`];
    case "ci.green":
      return [null, `CI is green on the base again, at ${event.sha.slice(0, 7)}`];
    case "effect.failed": {
      const effect = state.effects[event.effect];
      if (effect?.kind !== "ci-remove" || event.retryAt !== null) return;
      return [null, `the branch ${effect.branch} could not be removed: ${event.error}`];
    }
    default:
      return;
  }
}
