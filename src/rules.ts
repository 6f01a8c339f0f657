import { produce } from "immer";
import { applier } from "./core/apply.ts";
import type { Stamped } from "./core/events.ts";
import { planner } from "./core/plan.ts";
import { emptyCoreState, type State } from "./core/state.ts";
import { assistantsOf } from "./core/world.ts";
import { loadRules } from "./features/load.ts";

// The core, joined with the rules of every feature.

export const featureRules = await loadRules();

export const assistants = assistantsOf({ features: featureRules });

export const emptyState = (): State =>
  Object.assign(emptyCoreState(), ...featureRules.map(({ initial }) => initial?.()));

/** `apply` without the copy, for a replay whose state nobody else has seen yet. */
export const applyInPlace = applier(featureRules);

/** The state after some events. The old state is untouched, and shares every part that did not change. */
export const apply = (state: State, events: Stamped[], before?: (event: Stamped, state: State) => void): State =>
  produce(state, (draft) => {
    for (const event of events) {
      before?.(event, draft);
      applyInPlace(draft, event);
    }
  });

export const plan = planner(featureRules);
