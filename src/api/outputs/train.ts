import { isUnderWay, underWay } from "../../core/lookup.ts";
import { nextDue } from "../../core/timers/rules.ts";
import { gateTiming, isBisecting, isScheduled, membersOf } from "../../core/train/members.ts";
import type { Host } from "../host.ts";
import type { Candidate, Train } from "../shapes.ts";
import { iso } from "./item.ts";

export function trainOf({ state }: Host): Train | null {
  const members = membersOf(state);
  if (members.length === 0) return null;
  const { round, durations } = state.train;
  const links = round?.chain?.links ?? [];
  const usual = durations.toSorted((a, b) => a - b)[Math.floor(durations.length / 2)];
  const runs = underWay(state, "gate").flatMap(({ sha, upTo, only, since, calledOff }) => {
    const what = only ? "the failing tests" : upTo && upTo !== "tests" ? `the check "${upTo}"` : "the whole suite";
    const through = links.find((link) => link.sha === sha)?.item ?? null;
    return calledOff ? [] : { sha, through, what, since: iso(since), ends: usual && !only ? iso(since + usual) : null };
  });
  const searching = round && isBisecting(round);
  return {
    items: members.map(({ id }) => ({ id, stacked: links.some(({ item }) => item === id) })),
    state: isUnderWay(state, "push-chain")
      ? "pushing"
      : searching
        ? "searching"
        : runs.length > 0
          ? "checking"
          : "waiting",
    runs,
  };
}

export function candidateOf({ state, profile }: Host, now: number): Candidate | null {
  if (!isScheduled(profile)) return null;
  const { round, last } = state.train;
  const next = nextDue(state, gateTiming(profile), now);
  return {
    items: membersOf(state).map(({ id }) => id),
    state: !round ? "gathering" : isBisecting(round) ? "bisecting" : "gating",
    next: next === null ? null : iso(next),
    last: last && { ...last, at: iso(last.at), green: last.part === null },
  };
}
