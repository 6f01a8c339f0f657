import type { FeatureRules } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { reducers } from "./state.ts";

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  initial: () => ({ lessons: { proposed: [], offered: [], findings: [] } }),

  describe(event) {
    if (event.type === "lesson.accepted") return [null, `you accepted a lesson: ${event.text}`];
    if (event.type === "lesson.edited") return [null, `you edited a lesson: ${event.text}`];
    if (event.type === "lesson.dropped") return [null, `you dropped a lesson: ${event.text}`];
  },
};
