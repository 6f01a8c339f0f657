import type { Change } from "../evidence.ts";
import { prerequisites } from "../items/dependencies.ts";
import { redBase, unchecked } from "../steps/checks.ts";
import { paused } from "../steps/moves.ts";
import type { At, Decision } from "../world.ts";
import { gateEffects, isBisecting, joinedAt } from "./members.ts";

/** With a candidate, a proven item only joins it and waits. The gate does the rest. */
export function joinCandidate(at: At, change: Change): Decision {
  const { state } = at.world;
  const joined = joinedAt(at.item);
  if (joined === undefined) {
    const obstacle = redBase(at, { landing: false }) ?? unchecked(at, change, { evenPaused: false });
    return obstacle ?? [{ type: "gate.joined", item: at.item.id }];
  }
  const { round } = state.candidate;
  const ahead = prerequisites(state, at.item).find((on) => joinedAt(on) === undefined);
  if (ahead) return `lands after #${ahead.id}, which is not in the candidate yet`;
  if (state.paused) return `in the candidate; ${paused}`;
  if (!round) return "in the candidate until the next gate; `pipeline schedule gate` runs it now";
  if (joined > round.began) return "in the candidate, for the gate after the one that is running";
  const [failure] = gateEffects.flatMap((kind) => state.failures[kind] ?? []);
  if (failure) return `in the candidate; ${failure.error}; will try again`;
  return `in the candidate, which is ${isBisecting(round) ? "red, and being bisected" : "being gated"}`;
}
