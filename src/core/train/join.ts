import type { Change } from "../evidence.ts";
import { hasIssue } from "../item.ts";
import { prerequisites } from "../items/dependencies.ts";
import { entryOfType } from "../lookup.ts";
import { redBase, unchecked } from "../steps/checks.ts";
import { paused } from "../steps/moves.ts";
import { type At, type Decision, start } from "../world.ts";
import { gateEffects, gateName, isApprovedByHand, isBisecting, isScheduled, joinedAt } from "./members.ts";

/** A proven item only boards and waits. The train does the rest. */
export function joinTrain(at: At, change: Change): Decision {
  const { world, item } = at;
  if (joinedAt(item) !== undefined) return whyWaiting(at);
  if (hasIssue(item)) {
    const obstacle = redBase(at, { landing: false }) ?? unchecked(at, change, { evenPaused: isApprovedByHand(item) });
    if (obstacle) return obstacle;
    if (!item.checks[change.head]?.inputs) return [{ type: "evidence.voided", item: item.id, input: "commands" }];
    // Work that was done in its tree since the review sends it round again, and is not left behind.
    if (!item.stepRun.results.collect) return start({ kind: "collect", item: item.id });
  }
  return [{ type: "gate.joined", item: item.id, atOnce: isScheduled(world.profile) ? undefined : true }];
}

function whyWaiting({ world, item }: At): string {
  const { state, profile } = world;
  const { round } = state.train;
  const place = isScheduled(profile) ? "in the candidate" : "on the train";
  const ahead = prerequisites(state, item).find((on) => joinedAt(on) === undefined);
  if (ahead) return `lands after #${ahead.id}, which is not ${place} yet`;
  const isLinked = round?.chain?.links.some((link) => link.item === item.id);
  if (state.paused && (isScheduled(profile) || !(isLinked || isApprovedByHand(item)))) return `${place}; ${paused}`;
  const [failure] = gateEffects.flatMap((kind) => state.failures[kind] ?? []);

  if (isScheduled(profile)) {
    const command = world.features.map((feature) => feature.commandToRun?.(gateName)).find(Boolean);
    if (!round) return `${place} until the next gate${command ? `; \`${command}\` runs it now` : ""}`;
    if (Number(joinedAt(item)) > round.began) return `${place}, for the gate after the one that is running`;
    if (failure) return `${place}; ${failure.error}; will try again`;
    return `${place}, which is ${isBisecting(round) ? "red, and being bisected" : "being gated"}`;
  }
  const entry = round ? undefined : entryOfType(state, "red-base");
  if (entry) return `the base is red too; mend the base, or answer ${entry.id}`;
  if (failure) return `${failure.error}; will try again`;
  if (state.landing) return `waits for #${state.landing} to land`;
  if (!round || !isLinked) return world.shortage?.() ?? "waits for the next train";
  return `${place}, which is ${isBisecting(round) ? "red, and being searched for the culprit" : "being checked"}`;
}
