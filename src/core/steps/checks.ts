import type { Event } from "../events.ts";
import { type Change, type CheckRun, codeHead, type Hold, holdsGrant, lastCheck } from "../evidence.ts";
import { hasIssue } from "../item.ts";
import { messageCheck } from "../items/message.ts";
import { entryOfType, firstStep, underWay } from "../lookup.ts";
import { shownHolds } from "../proof.ts";
import { gateName, hasSlotForSuite, suiteRunsElsewhere } from "../train/members.ts";
import { type At, type Decision, landsAlone, start } from "../world.ts";
import { fail, moveTo, ok, stop, unapproved, whyNothingStarts } from "./moves.ts";
import { isOwnEdit } from "./review.ts";
import { freeTree } from "./trees.ts";

export function checksStep(at: At): Decision {
  const { tree, stepRun } = at.item;
  if (stepRun.results.sync?.conflict) return conflict(at, stepRun.results.sync.conflict);
  if (!tree?.change) return closeUnchanged(at);
  return redBase(at, { landing: false }) ?? unchecked(at, tree.change, { evenPaused: false }) ?? ok(at);
}

/** What stands between a change and green checks on the very tree of its head, if anything. */
export function unchecked(at: At, change: Change, { evenPaused }: { evenPaused: boolean }): Decision | undefined {
  const { world, item } = at;
  const { state, profile } = world;
  const grants = holdsGrant(change.patch);
  const approved = item.approved.includes(grants);
  const known = item.checks[change.head];
  // A green run stands for good. A red one stands for this step run, so that a retry runs it again.
  const run = known && (known.failure === null || item.stepRun.results.check?.sha === known.sha) ? known : undefined;

  if (run && (run.exact || !approved)) {
    const red = lastCheck(run);
    // Red with the base's protected files may be green with its own, and only a person can allow those.
    if (run.failure !== null && (run.exact || red === "ready" || red === messageCheck))
      return failed(at, `the check "${red}" is red`, run.failure);
    if (run.holds.length > 0 && !approved)
      return unapproved(at, { kind: "approval", grants, text: holdsText(run), yes: "approve" });
    if (run.exact) return undefined;
    return stop(at, "the checks did not run on the exact commit");
  }
  const held = whyNothingStarts(world, { evenPaused });
  if (held) return held;
  const running = underWay(state, "check").filter(({ whole }) => !whole);
  if (running.length >= profile.checks.slots) return "waits for a slot to run its checks";
  return start({ kind: "check", item: item.id, sha: change.head, approved, tree: freeTree(state, "check") });
}

/** Has the whole suite run on a change that has passed its own tests. A pull request's own CI may do that. */
export function withoutWholeSuite({ world, item }: At, { head: sha }: Change): Decision | undefined {
  const { state, profile } = world;
  if (!item.checks[sha]?.partial || !codeHead(item.tree) || (suiteRunsElsewhere(profile) && landsAlone(world, item)))
    return;
  const held = whyNothingStarts(world, { evenPaused: state.landing === item.id });
  if (held || !hasSlotForSuite(world)) return held ?? "waits for a slot to run the whole suite";
  return start({ kind: "check", item: item.id, sha, approved: true, whole: true, tree: freeTree(state, gateName) });
}

/** An item that failed where its base fails too spends no attempt. It tries again once the base moves or a person says so. */
export function redBase({ world, item }: At, { landing }: { landing: boolean }): Decision | undefined {
  const run = item.stepRun.results.check;
  if (!run?.baseRed) return;
  const entry = entryOfType(world.state, "red-base");
  if (entry) return `the base is red on "${lastCheck(run)}" too; mend the base, or answer ${entry.id}`;
  return landing && world.state.landing ? undefined : start({ kind: "sync", item: item.id, landing });
}

export function failed(at: At, what: string, text: string): Event[] {
  const { id } = at.item;
  if (isOwnEdit(at.item))
    return stop(at, `${what} with your edit. Mend it and \`pipeline amend ${id}\` again, or send it back.\n\n${text}`);
  return hasIssue(at.item)
    ? fail(at, what, { kind: "checks", text })
    : stop(at, `${what} on the ${at.item.origin}\n\n${text}`);
}

export function conflict(at: At, text: string): Decision {
  const { base = "", default: main = "" } = at.world.state.branches ?? {};
  if (at.item.reverts)
    return stop(at, `later work on ${base} conflicts with the revert. Revert it by hand.\n\n${text}`);
  if (!hasIssue(at.item))
    return stop(at, `${main} conflicts with ${base}. Merge it into ${base} by hand, and push.\n\n${text}`);
  return fail(at, "the change conflicts with the base", { kind: "conflict", text });
}

function holdsText({ sha, holds, failure, exact }: CheckRun): string {
  const checked = exact
    ? "The checks are green."
    : `With the base's protected files, the checks are ${failure === null ? "green" : "red"}.`;
  const first = holds[0] as Hold;
  return [`Approve ${sha.slice(0, 10)}? ${first.file}: ${first.why}`, ...shownHolds(holds), checked].join("\n\n");
}

function closeUnchanged(at: At): Decision {
  const { world, item } = at;
  const text = `Close without a change?\n\n${item.done?.summary ?? ""}`;
  const close = firstStep(world.profile, "close").name;
  return (
    unapproved(at, { kind: "approval", grants: `unchanged ${item.stepRun.id}`, text, yes: "close" }) ??
    moveTo(at, close)
  );
}
