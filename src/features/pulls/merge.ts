import { hasLasted } from "../../core/deadlines.ts";
import { type Change, codeBase, codeHead } from "../../core/evidence.ts";
import type { Item } from "../../core/item.ts";
import { lostRace } from "../../core/steps/land.ts";
import { fail, stop } from "../../core/steps/moves.ts";
import { isApprovedByHand } from "../../core/train/members.ts";
import { lasting } from "../../core/usage.ts";
import { type At, type Decision, start, whyNotLand } from "../../core/world.ts";
import type { Profile } from "../../profile/schema.ts";
import type { Ci, Pull } from "./events.ts";

import { holdOn, waitForForge, waitForHold } from "./holds.ts";

export function ciPasses({ run }: Profile, { ciOverdue }: Item, ci: Ci | null, sha: string): boolean {
  if (ci?.sha !== sha) return false;
  if (ci.missing && (ci.missing.required || (run.ci && ciOverdue !== sha))) return false;
  return ci.state === "green" || (ci.state === "none" && !run.ci);
}

/**
 * Shows a checked change on its pull request, and waits for CI, before the item asks a person or takes the head of
 * the landing queue. So one slow run holds up no other item.
 */
export function beforeQueue(at: At, change: Change): Decision | undefined {
  const run = at.item.checks[change.head];
  const head = codeHead(at.item.tree);
  if (!head || at.world.state.landing === at.item.id) return;
  const { profile } = at.world;
  // A person's yes here need not wait for the approval there.
  const hold = (profile.run.auto_land || isApprovedByHand(at.item)) && holdOn(profile, at.item, head);
  if (hold) return waitForHold(at, hold);
  if (run?.failure !== null || !run.exact) return;
  // On a base that has moved, CI has to run again after the sync anyway.
  return openPullIfNeeded(at, head) ?? (isBehind(at) ? undefined : withoutCi(at, head));
}

/** Merges a change that has passed everything here, once CI has passed it too. */
export function mergePull(at: At, head: string, onto: string): Decision {
  const { item } = at;
  const { merge } = item.stepRun.results;
  if (merge?.refusal) return stop(at, `${merge.refusal}\n\nSee to that and retry, or merge ${item.pull?.url} by hand.`);
  const hold = holdOn(at.world.profile, item, head);
  // It keeps the head of our queue while it is in the forge's, so that no other change of ours is merged under it.
  if (hold === "queue") return waitForHold(at, hold);
  // Entering the step again gives that place up, so that a wait for a person holds up no other item.
  if (hold) return [{ type: "item.moved", item: item.id, step: at.step.name }];
  if (merge?.queued) return stop(at, `the merge queue gave up ${item.pull?.url}. See why there, and then retry.`);
  if (merge) return lostRace(at, "before the merge");
  // A forge runs nothing on a pull request that has come to conflict with its base.
  if (item.pull?.ci?.state === "none" && isBehind(at)) return start({ kind: "sync", item: item.id, landing: true });
  return openPullIfNeeded(at, head) ?? withoutCi(at, head) ?? start({ kind: "merge", item: item.id, sha: head, onto });
}

const isBehind = ({ world, item }: At): boolean => world.state.branches?.baseSha !== (item.tree && codeBase(item.tree));

function openPullIfNeeded({ item }: At, head: string): Decision | undefined {
  if (item.published !== head) return start({ kind: "publish", item: item.id, sha: head });
  if (item.stepRun.results.present?.sha !== head) return start({ kind: "present", item: item.id, sha: head });
}

function withoutCi(at: At, head: string): Decision | undefined {
  const { world, item } = at;
  const { ci, number } = item.pull as Pull;
  if (ciPasses(world.profile, item, ci, head)) return;
  const seen = ci?.sha === head ? ci : undefined;
  // On a base that is red itself, the coder is not to blame.
  if (seen?.state === "red") return whyNotLand(world, item) ?? afterRed(at, head, seen.names);

  const waits = `waits for CI on pull request #${number}`;
  if (seen?.state === "pending") return waitForForge(at, `${waits}: ${seen.names.join(", ")}`);
  const names = seen?.missing?.names ?? [];
  const missing = `${waits}: ${names.join(", ")} ${names.length > 1 ? "have" : "has"} not reported`;
  if (seen?.missing?.required) return waitForForge(at, `${missing}, which branch protection requires`);
  if (seen?.state !== "green")
    return waitForForge(at, `${waits}: no checks have reported. If the project has no CI, set run.ci = false`);
  // The missing check may be the only one that runs the tests.
  if (world.profile.checks.on === "ci")
    return waitForForge(at, `${missing}. If it never runs for a pull request, list it in run.ci_optional`);
  // A check of the base may be one that pull requests never get, such as a deployment.
  const patience = world.profile.run.ci_wait;
  if (hasLasted(world, item.ciSince ?? item.since, patience))
    return [{ type: "ci.overdue", item: item.id, sha: head, names }];
  return waitForForge(at, `${missing}. What ran on the base is given ${lasting(patience)} to start`);
}

/** The coder hears of a commit's failure once, however often its CI is run. */
function afterRed(at: At, sha: string, names: string[]): Decision {
  const { item } = at;
  const logs = item.stepRun.results["ci-logs"];
  if (logs?.sha !== sha) return start({ kind: "ci-logs", item: item.id, sha });
  const what = `CI is red on ${names.join(", ")}`;
  const failure = `ci ${sha}`;
  if (item.passedOn.includes(failure))
    return stop(at, `${what}, and the coder changed nothing. Run it again and retry, or send the item back.`);
  return fail(at, what, { kind: "ci", isFix: true, text: logs.text || what, tells: [failure] });
}
