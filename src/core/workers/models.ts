import type { Profile } from "../../profile/schema.ts";
import type { Step } from "../../profile/steps.ts";
import { overWorkerCap } from "../budget.ts";
import type { Item } from "../item.ts";
import { get, stepOf } from "../lookup.ts";
import { timeOf } from "../usage.ts";
import type { Assistant, World } from "../world.ts";
import { namedModel } from "./named-model.ts";
import { waitFor, whyNotCall } from "./outages.ts";
import { byTier, scout } from "./tiers.ts";

/** Why a model cannot take a task. It is `passing` if that has nothing to do with the item. */
export type Obstacle = { model: string; text: string; passing: boolean };

/** The one rule that picks a model: the first in line that can take a task, or else why each cannot. */
export function modelFor(
  world: World,
  item: Item,
  role: string,
  task: string,
): { model?: string; reasons: Obstacle[] } {
  const { profile } = world;
  const step = stepOf(profile, item) ?? profile.steps[0];
  const named = step?.writes ? namedModel(profile, item.issue) : {};
  if (named.problem) return { reasons: [{ model: "", text: named.problem, passing: false }] };

  const reasons: Obstacle[] = [];
  const line = task === scout ? [profile.tiers.small ?? []].flat() : inLine(profile, item, step, role, named.model);
  for (const model of line) {
    const own = usedUp(profile, item, task, model);
    const reason = own ?? unavailable(world, model);
    if (!reason) return { model, reasons };
    reasons.push({ model, text: `${model} ${reason}`, passing: !own });
  }
  return { reasons };
}

/**
 * A role's models in the order to try them. Before a writer's own come the one that its issue names and, once the item
 * has been escalated, those that are left of `run.escalate`.
 */
function inLine(profile: Profile, item: Item, step: Step | undefined, role: string, named?: string): string[] {
  const own = (step?.role === role && step.models) || get(profile.roles, role);
  if (!step?.writes) return own;
  const stronger = item.escalatedFrom.length > 0 ? strongerThan(profile, item.escalatedFrom) : [];
  const all = [...new Set([...(named ? [named] : []), ...stronger, ...byTier(profile, item, own)])];
  // With `run.escalate` taken out of the profile, the item goes back to the models that it had left.
  return stronger.length > 0 ? all.filter((model) => !item.escalatedFrom.includes(model)) : all;
}

/** The model that an item's latest writer would hand over to, if `run.escalate` has one left. */
export function nextStronger(profile: Profile, item: Item, task: string): string | undefined {
  return strongerThan(profile, [...item.escalatedFrom, ...item.writers.slice(-1)]).find(
    (model) => !usedUp(profile, item, task, model),
  );
}

/** The part of `run.escalate` that comes after all of some models. */
const strongerThan = ({ run: { escalate } }: Profile, models: string[]): string[] =>
  escalate.slice(escalate.findLastIndex((model) => models.includes(model)) + 1);

const usedUp = (profile: Profile, item: Item, task: string, model: string): string | undefined =>
  item.gaveUp[model] ?? overWorkerCap(profile, item, { task, model });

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
