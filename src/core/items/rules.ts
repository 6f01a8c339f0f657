import type { Event } from "../events.ts";
import { longOutage, mayTryAgain } from "../failures.ts";
import type { Item } from "../item.ts";
import { beingPushed, itemEffects } from "../lookup.ts";
import { stop, stopForPush, stopFromOutside } from "../steps/moves.ts";
import { stepRules } from "../steps/rules.ts";
import { type At, askFeatures, type Decision, firstOf, type Rule, type World } from "../world.ts";
import { inOrder } from "./order.ts";
import { rewritten, whyNotReady } from "./readiness.ts";

/** Gives each item's step its turn to decide. */
export const advanceItems: Rule = (world) => {
  const { state, profile, only } = world;
  const place = new Map(profile.steps.map((step, index) => [step.name, index]));
  const rank = (item: Item): number => place.get(item.step ?? "") ?? -1;
  const held = new Set([...itemEffects(state).map(({ item }) => item), ...beingPushed(state)]);
  const landing = profile.steps.findIndex(({ kind }) => kind === "land");
  const mayMove = (item: Item): boolean => only === undefined || (item.id === only && rank(item) >= landing);
  const items = world.open.filter((item) => !held.has(item.id) && mayMove(item));

  return firstOf(inOrder(state, profile, items), (item) => {
    const decision = advance(world, item);
    if (typeof decision !== "string") return decision;
    world.waits.set(item.id, decision);
    return [];
  });
};

function advance(world: World, item: Item): Decision {
  const { steps } = world.profile;
  const interruption = askFeatures(world, (feature) => feature.interrupt?.(world, item));
  if (interruption) return interruption;
  if (item.status === "stopped") return [];
  if (!item.issue.open && !item.landed && !item.stepRun.results.resolve) return withdraw(item);
  if (item.status === "asking") return rewritten(world, item);

  if (item.through?.passed) {
    const reason = `held after ${item.through.step}; \`pipeline start ${item.id}\` carries on`;
    return [{ type: "item.stopped", item: item.id, reason, by: "person" }];
  }
  const step = item.step ? steps.find(({ name }) => name === item.step) : steps[0];
  if (!step) return stop({ item }, `the profile no longer has the step "${item.step}"; send the item back`);
  const needsIssue = !item.step || (step.kind === "land" && !item.landed);
  if (needsIssue && world.state.outside.includes(item.id)) return "waits for its issue, which cannot be read just now";
  const at: At = { world, item, step };
  const obstacle =
    afterFailure(at) ??
    afterForeignPush(at) ??
    askFeatures(world, (feature) => feature.beforeStep?.(at)) ??
    whyNotReady(at);
  if (obstacle) return obstacle;
  const decision = stepRules[step.kind](at);
  return item.status === "queued" ? begin(at, decision) : decision;
}

/** A queued item moves to its first step only when that step can get to work. */
function begin(at: At, decision: Decision): Decision {
  const { world, item, step } = at;
  const obstacle = askFeatures(world, (feature) => feature.beforeStart?.(at, decision));
  if (obstacle || typeof decision === "string") return obstacle ?? decision;
  return [{ type: "item.moved", item: item.id, step: step.name, note: item.note ?? undefined }, ...decision];
}

/** An effect that failed for good stops its item. One that keeps failing flags it. */
function afterFailure(at: At): Decision | undefined {
  const { failure, flag } = at.item.stepRun;
  if (!failure) return;
  if (failure.retryAt === null) return stop(at, `${at.step.name}: ${failure.error}`);
  if (failure.count >= longOutage && !flag)
    return [{ type: "item.flagged", item: at.item.id, reason: `still failing: ${failure.error}` }];
  return mayTryAgain(at.world, failure) ? undefined : `${failure.error}; will try again`;
}

function afterForeignPush(at: At): Decision | undefined {
  const foreign = at.item.stepRun.results.publish?.foreign;
  return foreign ? stopForPush(at, foreign) : undefined;
}

function withdraw(item: Item): Event[] {
  if (!item.step) return [{ type: "item.closed", item: item.id, reason: "its issue was closed or withdrawn" }];
  return stopFromOutside({ item }, "its issue was closed or withdrawn during the work, which is kept");
}
