import type { Failure, OpenEffect } from "../effects.ts";
import type { Choice } from "../entry.ts";
import { beginLanding, markLanded } from "../items/results.ts";
import { entryOfType, get, underWay } from "../lookup.ts";
import { oldTestsCheck, withWholeSuite } from "../proof.ts";
import { addEntry, removeEntry } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { Chain, Round, State } from "../state.ts";
import { updateTimer } from "../timers/state.ts";
import { gateEffects, gateName, joinedAt, tipOf } from "./members.ts";
import { soughtBy } from "./search.ts";

const keptDurations = 5;

export const trainReducers: Reducers = {
  on: {
    "gate.joined"(state, { item: id, atOnce }) {
      const item = get(state.items, id);
      item.stepRun.joined = { seq: state.seq, head: item.tree?.change?.head as string };
      // One that waits for a schedule must not keep others off its files all day.
      item.holdsFiles &&= Boolean(atOnce);
      if (state.landing === id) state.landing = null;
      state.worked = true;
    },

    "gate.began"(state, { next, atOnce }, at) {
      if (!atOnce) updateTimer(state, gateName, { asked: null, dueAt: next });
      removeEntry(state, entryOfType(state, "gate"));
      const progress = { chain: null, runs: [], leftBehind: [], races: 0, error: null, red: null };
      state.train.round = { began: state.seq, since: at, ...progress, ...(atOnce && { atOnce }) };
    },

    "gate.cut"(state, { keep }) {
      const { base, links } = roundOf(state).chain as Chain;
      setChain(state, { base, links: links.slice(0, keep) });
    },

    "gate.red"(state, { sha, part, guilty, log }, at) {
      state.train.last = { sha, part, guilty, log, at };
      if (!guilty) state.train.redBaseAt = state.seq;
      roundOf(state).red = `was red on "${part}" with ${guilty ? `#${guilty}` : "the base"}`;
    },

    "gate.ended"(state, { problem }, at) {
      const { since, red, atOnce } = roundOf(state);
      const { last } = state.train;
      const log = last && last.at >= since ? last.log : null;
      if (!atOnce)
        updateTimer(state, gateName, { last: { failure: red ?? problem, startedAt: since, endedAt: at, log } });
      setChain(state, null);
      state.train.round = null;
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
      done(state, { items }, { base, links, misfits }) {
        const earlier = roundOf(state).chain?.base === base ? roundOf(state).leftBehind : [];
        setChain(state, { base, links });
        const unlinked = items.map(({ id }) => id).filter((id) => !links.some(({ item }) => item === id));
        if (links.length > 0) roundOf(state).leftBehind = [...earlier, ...unlinked];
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

    gate: {
      done(state, effect, run, at) {
        if (effect.calledOff) return;
        const ms = at - effect.since;
        roundOf(state).runs.push({ ...run, ms, ...(effect.upTo && { sought: soughtBy(effect) }) });
        if (run.complete && !run.cached && !run.part)
          state.train.durations = [...state.train.durations, ms].slice(-keptDurations);
      },
      failed,
    },

    "push-chain": {
      started: (state, effect) =>
        beginLanding(
          state,
          effect,
          effect.chain.links.map(({ item }) => item),
        ),
      done(state, { chain }, { pushed }, at) {
        const round = roundOf(state);
        round.races = pushed ? 0 : round.races + 1;
        if (pushed) landChain(state, chain, at);
        // What was judged against the old base is judged again.
        round.runs = round.runs.filter(({ part }) => part !== oldTestsCheck);
        const links = round.chain?.links.slice(chain.links.length) ?? [];
        setChain(state, pushed ? { base: tipOf(chain), links } : null);
      },
      failed,
    },
  },
};

const roundOf = ({ train }: State): Round => train.round as Round;

/** Forgets the runs on commits that have left the train, and calls off those that are under way. */
function setChain(state: State, chain: Chain | null): void {
  const round = roundOf(state);
  const commits = new Set(chain?.links.map(({ sha }) => sha));
  const runs = round.runs.filter(({ sha }) => commits.has(sha) || sha === chain?.base);
  Object.assign(round, { chain, runs, leftBehind: [] });
  for (const effect of underWay(state, "gate")) if (!commits.has(effect.sha)) effect.calledOff = true;
}

function failed(state: State, { calledOff, kind }: OpenEffect, { error, retryAt }: Failure): void {
  if (calledOff) delete state.failures[kind];
  else if (retryAt === null) roundOf(state).error = error;
}

function landChain(state: State, chain: Chain, at: number): void {
  const whole = roundOf(state).runs.findLast(({ sha }) => sha === tipOf(chain));
  for (const { item: id, sha } of chain.links) {
    const item = get(state.items, id);
    const head = item.tree?.change?.head as string;
    const run = item.checks[head];
    if (run?.partial && whole) item.checks[head] = withWholeSuite(run, whole, whole.ms);
    markLanded(state, id, { sha, at, head });
  }
  state.train.last = { sha: tipOf(chain), part: null, guilty: null, log: whole?.log ?? null, at };
}
