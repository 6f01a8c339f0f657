import { codeBase, holdsGrant } from "../../core/evidence.ts";
import { hasIssue, hasLandedBefore, type Item } from "../../core/item.ts";
import { stackOf } from "../../core/items/dependencies.ts";
import { readyVerdict } from "../../core/steps/review.ts";
import { isApprovedByHand, joinedAt } from "../../core/train/members.ts";
import { type At, type Decision, landsAlone, start } from "../../core/world.ts";
import type { Profile } from "../../profile/schema.ts";

// CI runs code outside the jail, perhaps with secrets. So it gets only what has been reviewed and approved.

/** Whether the last review has passed an item's patch, and a person has approved all that the guards held in it. */
export function mayGoToCi({ steps }: Profile, item: Item): boolean {
  if (!hasIssue(item) || hasLandedBefore(item) || item.landed) return true;
  const { head = "", patch } = item.tree?.change ?? {};
  const run = item.checks[head];
  if (!run?.exact || (run.holds.length > 0 && !item.approved.includes(holdsGrant(patch)))) return false;
  const review = steps.findLast(({ kind }) => kind === "review");
  return review !== undefined && readyVerdict(item, review);
}

/** A stacked item's commit holds its prerequisite's work too, as that was before its review. */
export function beforeShowingStack({ world, item, step }: At): Decision | undefined {
  const { state, profile } = world;
  const { tree, stepRun, declared } = item;
  if (profile.checks.on !== "ci" || step.kind !== "land" || declared.after.length === 0) return;
  if (!tree?.change || item.landed || joinedAt(item) !== undefined || landsAlone(world, item)) return;
  // The train stacks its commits afresh. Only an item that waits for a yes has its own commit run.
  const run = item.checks[tree.change.head];
  if (!run?.partial || isApprovedByHand(item) || (profile.run.auto_land && !run.changed)) return;

  const stack = stackOf(state, profile, item);
  if (stack)
    return mayGoToCi(profile, stack.on) ? undefined : `waits for the review of #${stack.on.id}, before CI runs both`;
  const isOnBase = codeBase(tree) === state.branches?.baseSha;
  const hasLanded = declared.after.every((id) => state.items[id]?.landed !== null);
  if (hasLanded && !isOnBase && !stepRun.results.sync) return start({ kind: "sync", item: item.id, landing: false });
}
