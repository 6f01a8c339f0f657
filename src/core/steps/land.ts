import type { Step } from "../../profile/steps.ts";
import { joinCandidate } from "../candidate/join.ts";
import type { Event } from "../events.ts";
import type { Hold } from "../evidence.ts";
import { codeBase, codeHead } from "../evidence.ts";
import type { Item } from "../item.ts";
import { hasIssue, hasLandedBefore } from "../item.ts";
import { shownHolds } from "../proof.ts";
import { type At, askFeatures, type Decision, start } from "../world.ts";
import { conflict, redBase, unchecked } from "./checks.ts";
import { moveTo, ok, paused, retry, unapproved } from "./moves.ts";
import { isCurrent, readyVerdict } from "./review.ts";

export const mostLostRaces = 5;

export function syncStep(at: At): Decision {
  const synced = at.item.stepRun.results.sync;
  if (!synced) return at.world.state.paused ? paused : start({ kind: "sync", item: at.item.id, landing: false });
  return synced.conflict ? conflict(at, synced.conflict) : ok(at);
}

/**
 * The only step that lands. It takes nothing on trust from the steps before it: the commit that it lands sits on the
 * base as just fetched, has green checks of its own, and has a patch that the last review passed.
 */
export function landStep(at: At): Decision {
  const { world, item } = at;
  const { state } = world;
  if (item.landed) return ok(at);
  // An item that starts here has its stepRun only once it has moved.
  if (item.status === "queued") return [];

  const { sync, push } = item.stepRun.results;
  if (sync?.conflict) return conflict(at, sync.conflict);
  const { tree } = item;
  const change = tree?.change;
  const byHand = item.approved.includes(`land ${change?.patch}`);
  if (hasIssue(item)) {
    const obstacle = unproven(at, byHand);
    if (obstacle) return obstacle;
    if (world.profile.run.land === "candidate" && change) return joinCandidate(at, change);
  } else if (sync && !change) return [{ type: "item.closed", item: item.id, reason: "the base has it already" }];
  if (state.paused && !byHand && state.landing !== item.id) return paused;
  if (state.landing && state.landing !== item.id) return `waits for #${state.landing} to land`;

  const waits = redBase(at, { landing: true });
  if (waits) return waits;
  if (!sync || !state.landing || !tree || !change) return start({ kind: "sync", item: item.id, landing: true });
  if (push) return lostRace(at, "during the push");
  return (
    unchecked(at, change, { evenPaused: true }) ??
    askFeatures(world, (feature) => feature.land?.(at, tree)) ??
    start({ kind: "push", item: item.id, sha: codeHead(tree) as string, onto: codeBase(tree) })
  );
}

/** Starts the landing again, since somebody else moved the base first. */
export const lostRace = (at: At, when: string): Event[] =>
  retry(at, { step: at.step.name, counter: "races", most: mostLostRaces, what: `the base moved ${when}` });

/** A review of this very patch, and a person's yes to it unless the profile waives that. */
function unproven(at: At, byHand: boolean): Decision | undefined {
  const change = at.item.tree?.change;
  const isReviewed = hasLandedBefore(at.item) || readyVerdict(at.item, lastOf(at, "review"));
  if (!change || !isReviewed) return moveTo(at, lastOf(at, "checks").name);
  // Nobody is asked about a change whose checks were voided. The head of the queue is checked after its sync.
  const needsChecks = !byHand && at.world.state.landing !== at.item.id && !at.world.profile.run.auto_land;
  const waits =
    (needsChecks ? (redBase(at, { landing: false }) ?? unchecked(at, change, { evenPaused: false })) : undefined) ??
    askFeatures(at.world, (feature) => feature.beforeLanding?.(at, change));
  if (waits) return waits;
  const changed = at.item.checks[change.head]?.changed;
  if (byHand || (at.world.profile.run.auto_land && !changed)) return;
  const text = changed ? changedText(at.item, changed) : "Ready to land";
  return unapproved(at, { kind: "land", grants: `land ${change.patch}`, text, yes: "land" });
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
export function lastOf({ world, step }: At, kind: Step["kind"]): Step {
  const { steps } = world.profile;
  return steps.slice(0, steps.indexOf(step)).findLast((other) => other.kind === kind) as Step;
}
