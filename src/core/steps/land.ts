import type { Step } from "../../profile/steps.ts";
import type { Tree } from "../item.ts";
import { landsByPull } from "../pull.ts";
import { codeBase, codeHead } from "../wiki.ts";
import { start } from "../world.ts";
import { conflict, redBase, unchecked } from "./checks.ts";
import { gather } from "./gather.ts";
import { beforeQueue, mergeStep } from "./merge.ts";
import { type At, type Decision, moveTo, ok, paused, retry, unapproved } from "./moves.ts";
import { readyVerdict } from "./review.ts";

export const mostLostRaces = 5;

export function syncStep(at: At): Decision {
  const synced = at.item.stepRun.results.sync;
  if (!synced) return at.world.state.paused ? paused : start({ kind: "sync", item: at.item.id, landing: false });
  return synced.conflict ? conflict(at, synced.conflict) : ok(at);
}

/**
 * The only step that pushes or merges. It takes nothing on trust from the steps before it: the commit that it pushes sits on
 * the base as just fetched, has green checks of its own, and has a patch that the last review passed.
 */
export function landStep(at: At): Decision {
  const { world, item, step } = at;
  const { state } = world;
  if (item.landed) return ok(at);

  const { sync, push, merge } = item.stepRun.results;
  if (sync?.conflict) return conflict(at, sync.conflict);
  const change = item.tree?.change;
  if (item.merges && sync && !change)
    return [{ type: "item.closed", item: item.id, reason: "the base has it already" }];
  const byHand = item.approved.includes(`land ${change?.patch}`);
  const obstacle = item.merges ? undefined : unproven(at, byHand);
  if (obstacle) return obstacle;
  if (world.profile.run.land === "candidate" && change && !item.merges) return gather(at, change);
  if (state.paused && !byHand && state.landing !== item.id) return paused;
  if (state.landing && state.landing !== item.id) return `waits for #${state.landing} to land`;

  const waits = redBase(at, { landing: true });
  if (waits) return waits;
  if (!sync || !state.landing || !item.tree || !change) return start({ kind: "sync", item: item.id, landing: true });
  if (push || (merge && !merge.refusal))
    return retry(at, {
      step: step.name,
      counter: "races",
      most: mostLostRaces,
      what: `the base moved ${push ? "during the push" : "before the merge"}`,
    });
  return unchecked(at, change, { evenPaused: true }) ?? deliver(at, item.tree);
}

function deliver(at: At, tree: Tree): Decision {
  const [item, sha, onto] = [at.item.id, codeHead(tree), codeBase(tree)];
  if (!sha) return start({ kind: "wiki", item });
  return landsByPull(at.world.profile, at.item) ? mergeStep(at, sha, onto) : start({ kind: "push", item, sha, onto });
}

/** A review of this very patch, and a person's yes to it unless the profile waives that. */
function unproven(at: At, byHand: boolean): Decision | undefined {
  const change = at.item.tree?.change;
  if (!change || !readyVerdict(at.item, lastOf(at, "review"))) return moveTo(at, lastOf(at, "checks").name);
  const waits = landsByPull(at.world.profile, at.item) && beforeQueue(at, change);
  if (waits) return waits;
  if (byHand || at.world.profile.run.auto_land) return;
  return unapproved(at, { kind: "land", grants: `land ${change.patch}`, text: "Ready to land", yes: "land" });
}

/** The last step of a kind before this one. The profile is refused unless there is one. */
export function lastOf({ world, step }: At, kind: Step["kind"]): Step {
  const { steps } = world.profile;
  return steps.slice(0, steps.indexOf(step)).findLast((other) => other.kind === kind) as Step;
}
