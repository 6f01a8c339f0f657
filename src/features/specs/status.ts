import * as z from "zod";
import type { Status } from "../../api/shapes.ts";
import { number, text, textOrNull, texts } from "../../core/fields.ts";
import type { State } from "../../core/state.ts";
import type { Outline } from "./events.ts";

const specShape = z.object({
  path: text,
  title: text,
  status: z.enum(["draft", "approved"]),
  behaviours: number,
  built: number,
  problems: texts,
  steps: z.array(z.object({ id: text, title: text, issue: textOrNull })),
});

/** A spec's steps against the tracker. An `unmatched` step has no issue yet, and an orphan is an issue with no step. */
export const planShape = specShape.extend({
  steps: z.array(specShape.shape.steps.element.extend({ state: z.enum(["matched", "unmatched", "filed", "built"]) })),
  orphaned: z.array(z.object({ issue: text, title: text })),
  outcome: text,
});

declare module "../../api/shapes.ts" {
  interface Status {
    specs: z.infer<typeof specShape>[];
  }
}

export function specsOf(state: State): Status["specs"] {
  return Object.entries(state.specs).map(([path, { outline, filed }]) => {
    const steps = outline.steps.map((step) => ({ ...step, issue: step.issue ?? filed?.issues[step.id] ?? null }));
    return specShape.parse({ ...outline, path, built: builtIn({ ...outline, steps }, state), steps });
  });
}

/** How many behaviours are tagged as built, or are in a step whose issue has landed and closed. */
export function builtIn({ behaviours, built, steps }: Outline, { items, archivedSteps }: State): number {
  const hasLanded = (id: string): boolean =>
    items[id] ? items[id].landed !== null && !items[id].issue.open : archivedSteps.includes(id);
  const landed = steps.filter(({ issue }) => issue && hasLanded(issue));
  const total = landed.reduce((sum, { unbuilt = 0 }) => sum + unbuilt, built);
  return Math.min(behaviours, total);
}
