import type { Effect } from "../../core/effects.ts";
import { attempt } from "../../core/failures.ts";
import { entryFrom, isUnderWay } from "../../core/lookup.ts";
import type { FeatureRules, Rule } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { orphanSource, reducers } from "./state.ts";

/** Files one spec at a time, in the order asked. */
const fileSpecs: Rule = (world) => {
  const [work] = world.state.specWork;
  return work && !isUnderWay(world.state, "spec") ? attempt(world, work) : [];
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  initial: () => ({ specs: {}, specWork: [], specFailure: null, archivedSteps: [] }),
  protects: ({ specs }) => [specs.dir],
  first: [fileSpecs],
  inCommand: [fileSpecs],

  beforeStep({ world, item }) {
    const orphaned = item.step ? undefined : entryFrom(world.state, orphanSource(item.id));
    return orphaned && `its step is no longer in its spec; answer ${orphaned.id}`;
  },

  describe(event, { effects }) {
    if (event.type !== "effect.done" || event.kind !== "spec") return;
    const { path } = effects[event.effect] as Effect<"spec">;
    const { filed, branch } = event.result;
    return [null, `${path} is ${filed ? "filed" : "drafted"}${branch ? `, and written to the branch ${branch}` : ""}`];
  },
};
