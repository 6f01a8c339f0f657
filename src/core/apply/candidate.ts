import { type CandidateResults, type Chain, gateName, joinedAt, type Round, tipOf } from "../candidate.ts";
import type { Outcome } from "../effects.ts";
import { get } from "../lookup.ts";
import { failedAgain } from "../rules/outages.ts";
import type { Failure, OpenEffect, State } from "../state.ts";
import type { Changes, Family } from "./changes.ts";
import { markLanded } from "./pulls.ts";
import { addEntry } from "./queue.ts";
import { jobEnded, jobStarted } from "./schedule.ts";

export const candidateChanges: Changes<Family<"gate">> = {
  "gate.joined"(state, { item: id }) {
    const item = get(state.items, id);
    item.stepRun.joined = { seq: state.seq, head: item.tree?.change?.head as string };
    item.holds = false;
    state.worked = true;
  },

  "gate.began"(state, { next }, at) {
    jobStarted(state, { name: gateName, next });
    for (const { id, source } of Object.values(state.queue)) if (source === gateName) delete state.queue[id];
    state.candidate.round = { began: state.seq, since: at, chain: null, runs: [], races: 0, failure: null, red: null };
  },

  "gate.red"({ candidate }, { sha, part, guilty, log }, at) {
    candidate.last = { sha, part, guilty, log, at };
    (candidate.round as Round).red = `was red on "${part}" with ${guilty ? `#${guilty}` : "the base"}`;
  },

  "gate.ended"(state, { problem }, at) {
    const { since, red } = state.candidate.round as Round;
    const { last } = state.candidate;
    const log = last && last.at >= since ? last.log : null;
    jobEnded(state, { name: gateName, since }, { failure: red ?? problem, endedAt: at, log });
    state.candidate.round = null;
    if (!problem) return;
    const text = `The gate gave up: ${problem}\n\nThe candidate waits for the next gate, unless you have it run now.`;
    const choices = [{ label: "gate again", action: "dismiss" } as const];
    addEntry(state, { kind: "stop", item: null, text, choices, source: gateName }, at);
  },
};

export function gateEffectDone(state: State, effect: OpenEffect, { kind, result }: Outcome, at: number): void {
  const round = state.candidate.round as Round;
  if (kind === "chain") chained(state, round, result);
  else if (kind === "gate") round.runs.push(result);
  else if (kind !== "push-chain" || effect.kind !== kind) return;
  else if (result.pushed) pushed(state, round, effect.chain, at);
  else Object.assign(round, { chain: null, runs: [], races: round.races + 1 });
  // A new chain says nothing about the gate's host.
  if (kind !== "chain") round.failure = null;
}

export function gateEffectFailed({ candidate }: State, failure: Omit<Failure, "count">): void {
  const round = candidate.round as Round;
  round.failure = failedAgain(round.failure, failure);
}

function chained(state: State, round: Round, { base, links, misfits }: CandidateResults["chain"]): void {
  Object.assign(round, { chain: { base, links }, runs: [] });
  // A misfit is now as after any sync, so its land step sends it to its coder or its reviewer.
  for (const { item: id, joined, tree, conflict } of misfits) {
    const item = get(state.items, id);
    if (joinedAt(item) !== joined) continue;
    item.tree = tree;
    item.stepRun.results.sync = { tree, conflict };
    delete item.stepRun.joined;
  }
}

function pushed(state: State, round: Round, chain: Chain, at: number): void {
  for (const link of chain.links) {
    const item = get(state.items, link.item);
    markLanded(state, item, link.sha, at);
    item.landed = { sha: link.sha, at, head: item.tree?.change?.head };
  }
  state.candidate.last = { sha: tipOf(chain), part: null, guilty: null, log: round.runs.at(-1)?.log ?? null, at };
  Object.assign(round, { chain: null, runs: [] });
}
