import { beingPushed } from "../candidate.ts";
import type { Event } from "../events.ts";
import { inOrder } from "../fleet/order.ts";
import { heldUp, rewritten } from "../fleet/readiness.ts";
import type { Item } from "../item.ts";
import { itemEffects } from "../lookup.ts";
import { type At, type Decision, moveTo, stop, stopForPush } from "../steps/moves.ts";
import { stepRules } from "../steps/rules.ts";
import { firstOf, type Rule, type World } from "../world.ts";
import { elsewhere, unclaimed, unpublished } from "./claims.ts";
import { longOutage, mayTryAgain } from "./outages.ts";
import { followPull, openDraft } from "./pulls.ts";
import { publishPages } from "./wiki.ts";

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
  const followed = followPull(world, item);
  if (followed) return followed;
  if (item.status === "stopped") return [];
  if (!item.issue.open && !item.landed && !item.stepRun.results.resolve) return withdraw(item);
  if (item.status === "asking") return rewritten(world, item);

  if (item.through?.passed) {
    return [
      {
        type: "item.stopped",
        item: item.id,
        reason: `held after ${item.through.step}; \`pipeline start ${item.id}\` carries on`,
        by: "person",
      },
    ];
  }
  const step = item.step ? steps.find(({ name }) => name === item.step) : steps[0];
  if (!step) return stop({ item }, `the profile no longer has the step "${item.step}"; send the item back`);
  const at: At = { world, item, step };
  const trouble = afterFailure(at) ?? afterForeignPush(at);
  if (trouble) return trouble;
  // Its last holder landed it, and did not live to say so.
  const landing = item.landed && item.claim && steps.slice(steps.indexOf(step) + 1).find(({ kind }) => kind === "land");
  if (landing) return moveTo(at, landing.name);
  if (item.status !== "queued")
    return (
      unclaimed(at) ?? unpublished(at) ?? heldUp(at) ?? publishPages(at) ?? openDraft(at) ?? stepRules[step.kind](at)
    );

  const obstacle = heldUp(at);
  if (obstacle) return obstacle;
  const decision = stepRules[step.kind](at);
  if (typeof decision === "string") return elsewhere(item) ?? decision;
  // Only what can start now is claimed, which leaves the rest of the backlog to other supervisors.
  return (
    unclaimed(at) ?? [{ type: "item.moved", item: item.id, step: step.name, note: item.note ?? undefined }, ...decision]
  );
}

/** An effect that failed stops its item, unless the cause will pass: then it is tried again, ever more slowly. */
function afterFailure(at: At): Decision | undefined {
  const { failure } = at.item.stepRun;
  if (!failure) return;
  if (!failure.passing) return stop(at, `${at.step.name}: ${failure.error}`);
  if (failure.count >= longOutage && !at.item.stepRun.flag)
    return [{ type: "item.flagged", item: at.item.id, reason: `still failing: ${failure.error}` }];
  return mayTryAgain(at.world, failure) ? undefined : `${failure.error}; will try again`;
}

function afterForeignPush(at: At): Decision | undefined {
  const foreign = at.item.stepRun.results.publish?.foreign;
  return foreign ? stopForPush(at, foreign) : undefined;
}

function withdraw(item: Item): Event[] {
  if (!item.step) return [{ type: "item.closed", item: item.id, reason: "its issue was closed or withdrawn" }];
  return stop({ item }, "its issue was closed or withdrawn during the work, which is kept");
}
