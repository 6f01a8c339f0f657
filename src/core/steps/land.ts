import type { Step } from "../../profile/steps.ts";
import type { Event } from "../events.ts";
import { type Change, type Hold, landGrant, type Tree } from "../evidence.ts";
import { hasIssue, hasLandedBefore, type Item } from "../item.ts";
import { shownHolds } from "../proof.ts";
import { joinTrain } from "../train/join.ts";
import { isApprovedByHand } from "../train/members.ts";
import { type At, askFeatures, type Decision, expectsPushes, landsAlone, start, whyNotLand } from "../world.ts";
import { conflict, redBase, unchecked, withoutWholeSuite } from "./checks.ts";
import { moveTo, ok, paused, retry, unapproved } from "./moves.ts";
import { isCurrent, readyVerdict } from "./review.ts";

export const mostLostRaces = 5;

export function syncStep(at: At): Decision {
  const synced = at.item.stepRun.results.sync;
  if (!synced) return at.world.state.paused ? paused : start({ kind: "sync", item: at.item.id, landing: false });
  return synced.conflict ? conflict(at, synced.conflict) : ok(at);
}

/**
 * The only step that lands. It takes nothing on trust from the steps before it: the change has green checks of its own
 * and a patch that the last review passed, and the whole suite passes on the very commit that is pushed.
 */
export function landStep(at: At): Decision {
  const { world, item } = at;
  if (item.landed) return ok(at);
  // An item that starts here has its step run only once it has moved.
  if (item.status === "queued") return [];
  const { sync } = item.stepRun.results;
  if (sync?.conflict) return conflict(at, sync.conflict);
  const obstacle = (hasIssue(item) ? unproven(at) : syncIfNeeded(at)) ?? whyNotLand(world, item);
  if (obstacle) return obstacle;
  if (world.profile.tracker.dry_run) return "dry run: would push it to the base. Unset tracker.dry_run to land it";
  const tree = item.tree as Tree;
  return landsAlone(world, item) ? landAlone(at, tree, tree.change as Change) : joinTrain(at, tree.change as Change);
}

/** A merge or a revert gets its change from a sync. */
function syncIfNeeded({ world, item }: At): Decision | undefined {
  if (!item.stepRun.results.sync)
    return world.state.paused ? paused : start({ kind: "sync", item: item.id, landing: false });
  return item.tree?.change ? undefined : [{ type: "item.closed", item: item.id, reason: "the base has it already" }];
}

/** What a feature lands, such as a pull request, cannot be stacked. So each takes a turn on the base as just fetched. */
function landAlone(at: At, tree: Tree, change: Change): Decision {
  const { world, item } = at;
  const { state } = world;
  if (state.paused && !isApprovedByHand(item) && state.landing !== item.id) return paused;
  if (state.landing && state.landing !== item.id) return `waits for #${state.landing} to land`;
  if (state.train.round && !state.landing) return "waits for the train to land";
  const waits = redBase(at, { landing: true });
  if (waits) return waits;
  if (!item.stepRun.results.sync || !state.landing) return start({ kind: "sync", item: item.id, landing: true });
  return (
    unchecked(at, change, { evenPaused: true }) ??
    withoutWholeSuite(at, change) ??
    (askFeatures(world, (feature) => feature.land?.(at, tree)) as Decision)
  );
}

/** Starts the landing again, since somebody else moved the base first. */
export const lostRace = (at: At, when: string): Event[] =>
  expectsPushes(at.world)
    ? moveTo(at, at.step.name)
    : retry(at, { step: at.step.name, counter: "races", most: mostLostRaces, what: `the base moved ${when}` });

/** A review of this very patch, and a person's yes to it unless the profile waives that. */
function unproven(at: At): Decision | undefined {
  const change = at.item.tree?.change;
  const byHand = isApprovedByHand(at.item);
  const isReviewed = hasLandedBefore(at.item) || readyVerdict(at.item, lastOf(at, "review"));
  if (!change || !isReviewed) return moveTo(at, lastOf(at, "checks").name);
  const changed = at.item.checks[change.head]?.changed;
  const needsYes = !byHand && (!at.world.profile.run.auto_land || changed);
  // A person is asked only once the whole suite has passed.
  const problemsBeforeRunning =
    needsYes &&
    (redBase(at, { landing: false }) ?? unchecked(at, change, { evenPaused: false }) ?? withoutWholeSuite(at, change));
  const waits = problemsBeforeRunning || askFeatures(at.world, (feature) => feature.beforeLanding?.(at, change));
  if (waits || !needsYes) return waits;
  const text = changed ? changedText(at.item, changed) : "Ready to land";
  return unapproved(at, { kind: "land", grants: landGrant(change.patch), text, yes: "land" });
}

function changedText(item: Item, changed: Hold[]): string {
  const verdicts = item.verdicts.filter((verdict) => isCurrent(item, verdict));
  return [
    "Ready to land, but it changes what old tests expect, and the issue does not name them.",
    ...shownHolds(changed),
    ...verdicts.map(({ task, verdict, model, findings }) => [`${task}: ${verdict} (${model})`, ...findings].join("\n")),
  ].join("\n\n");
}

/** The last step of a kind before this one. The profile is refused unless there is one. */
function lastOf({ world, step }: At, kind: Step["kind"]): Step {
  const { steps } = world.profile;
  return steps.slice(0, steps.indexOf(step)).findLast((other) => other.kind === kind) as Step;
}
