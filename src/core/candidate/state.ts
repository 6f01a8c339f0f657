import type { Failure } from "../effects.ts";
import type { Choice } from "../entry.ts";
import { beginLanding, markLanded } from "../items/results.ts";
import { entryOfType, get } from "../lookup.ts";
import { addEntry, removeEntry } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { Chain, Round, State } from "../state.ts";
import { updateTimer } from "../timers/state.ts";
import { gateEffects, gateName, joinedAt, tipOf } from "./members.ts";

export const candidateReducers: Reducers = {
  on: {
    "gate.joined"(state, { item: id }) {
      const item = get(state.items, id);
      item.stepRun.joined = { seq: state.seq, head: item.tree?.change?.head as string };
      item.holdsFiles = false;
      state.worked = true;
    },

    "gate.began"(state, { next }, at) {
      updateTimer(state, gateName, { asked: null, dueAt: next });
      removeEntry(state, entryOfType(state, "gate"));
      state.candidate.round = { began: state.seq, since: at, chain: null, runs: [], races: 0, error: null, red: null };
    },

    "gate.red"(state, { sha, part, guilty, log }, at) {
      state.candidate.last = { sha, part, guilty, log, at };
      roundOf(state).red = `was red on "${part}" with ${guilty ? `#${guilty}` : "the base"}`;
    },

    "gate.ended"(state, { problem }, at) {
      const { since, red } = roundOf(state);
      const { last } = state.candidate;
      const log = last && last.at >= since ? last.log : null;
      updateTimer(state, gateName, { last: { failure: red ?? problem, startedAt: since, endedAt: at, log } });
      state.candidate.round = null;
      for (const kind of gateEffects) delete state.failures[kind];
      if (!problem) return;
      const text = `The gate gave up: ${problem}\n\nThe candidate waits for the next gate, unless you have it run now.`;
      const choices: Choice[] = [{ label: "gate again", action: "dismiss" }];
      addEntry(state, { type: "gate", kind: "stop", item: null, text, choices }, at);
    },

    "entry.closed"(state, { entry }) {
      if (get(state.queue, entry).type === "gate") updateTimer(state, gateName, { asked: "person" });
    },
  },

  onEffect: {
    chain: {
      done(state, _effect, { base, links, misfits }) {
        Object.assign(roundOf(state), { chain: { base, links }, runs: [] });
        // A misfit is left as after any sync, so its land step sends it to its coder or its reviewer.
        for (const { item: id, joined, tree, conflict } of misfits) {
          const item = get(state.items, id);
          if (joinedAt(item) !== joined) continue;
          item.tree = tree;
          item.stepRun.results.sync = { tree, conflict };
          delete item.stepRun.joined;
        }
      },
      failed,
    },
    gate: { done: (state, _effect, run) => void roundOf(state).runs.push(run), failed },
    "push-chain": {
      started(state, effect) {
        const items = effect.chain.links.map(({ item }) => item);
        beginLanding(state, effect, items);
      },
      done(state, { chain }, { pushed }, at) {
        const round = roundOf(state);
        if (pushed) landChain(state, chain, round.runs.at(-1)?.log ?? null, at);
        else round.races += 1;
        Object.assign(round, { chain: null, runs: [] });
      },
      failed,
    },
  },
};

const roundOf = ({ candidate }: State): Round => candidate.round as Round;

function failed(state: State, _effect: unknown, { error, retryAt }: Failure): void {
  if (retryAt === null) roundOf(state).error = error;
}

function landChain(state: State, chain: Chain, log: string | null, at: number): void {
  for (const { item, sha } of chain.links)
    markLanded(state, item, { sha, at, head: get(state.items, item).tree?.change?.head });
  state.candidate.last = { sha: tipOf(chain), part: null, guilty: null, log, at };
}
