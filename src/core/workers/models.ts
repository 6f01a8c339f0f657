import { overWorkerCap } from "../budget.ts";
import type { Item } from "../item.ts";
import { get } from "../lookup.ts";
import { timeOf } from "../usage.ts";
import type { Assistant, World } from "../world.ts";
import { waitFor, whyNotCall } from "./outages.ts";
import { byTier, scout } from "./tiers.ts";

/** Why a model cannot take a task. It is `passing` if that has nothing to do with the item. */
export type Obstacle = { model: string; text: string; passing: boolean };

/** The first model of a role's list that can take a task, or else why each cannot. */
export function modelFor(
  world: World,
  item: Item,
  role: string,
  task: string,
): { model?: string; reasons: Obstacle[] } {
  const { profile } = world;
  const step = profile.steps.find(({ name }) => name === item.step) ?? profile.steps[0];
  const reasons: Obstacle[] = [];
  const list =
    task === scout
      ? [profile.tiers.small ?? []].flat()
      : (step?.role === role && step.models) || get(profile.roles, role);
  for (const model of step?.writes ? byTier(profile, item, list) : list) {
    const own = item.gaveUp[model] ?? overWorkerCap(profile, item, { task, model });
    const reason = own ?? unavailable(world, model);
    if (!reason) return { model, reasons };
    reasons.push({ model, text: `${model} ${reason}`, passing: !own });
  }
  return { reasons };
}

/** A model that has long been failing takes one task at a time, when its next try is due. */
function unavailable(world: World, model: string): string | undefined {
  const { resting, outages } = world.state;
  const rest = resting[model];
  if (rest && !waitFor(world, rest.until)) return `is next tried at ${timeOf(rest.until)}, and ${rest.reason}`;
  if (!outages[model]?.isLong) return;
  const taken = world.active.find((assignment) => assignment.model === model);
  return (
    whyNotCall(world, model) ?? (taken && `is being tried by ${taken.worker}, and is failing: ${outages[model].error}`)
  );
}

/** The models of an assistant that are not resting, in order. */
export const usableModels = ({ state, profile, due }: World, { role, models }: Assistant): string[] =>
  models(profile).filter((model) => [model, `${role} ${model}`].every((key) => due(state.resting[key]?.until ?? 0)));
