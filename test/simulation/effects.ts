import assert from "node:assert/strict";
import { closeAgent, openAgent, ring } from "./agents.ts";
import { chain, gate, pushChain } from "./gate.ts";
import { collect, fetch, onCurrentBase, pushFromOutside, tipOf } from "./git.ts";
import { beforePush } from "./promises.ts";

/** How the world answers each kind of effect. The fields are as in the supervisor's handlers; `takes` is the longest time. */
const handlers = {
  open: {
    look(sim, { id, worker }) {
      if (sim.agents.get(worker)?.opening === id) return { pane: `%${id}`, pid: 1 };
    },
    run(sim, { id, worker }) {
      openAgent(sim, worker, id);
      return { pane: `%${id}`, pid: 1 };
    },
  },
  close: { run: (sim, { worker }) => closeAgent(sim, worker) },
  ring: { run: (sim, { worker, message }) => ring(sim, worker, message) },
  prepare: {
    takes: 20_000,
    remote: true,
    run: (sim, { assignment }, item) => ({
      tree: sim.state.assignments[assignment]?.writes ? onCurrentBase(sim, item).tree : null,
    }),
  },
  locate: { remote: true, run: (sim) => ({ files: sim.pick([[], ["a.js"]]), size: sim.upTo(8000) }) },
  collect: { run: (sim, _effect, item) => ({ tree: collect(sim, item) }) },
  sync: { takes: 5000, remote: true, run: (sim, { landing }, item) => onCurrentBase(sim, item, landing) },
  check: { takes: 120_000, run: check },
  script: { takes: 30_000, run: (sim) => ({ ok: !sim.strikes("red"), output: "output" }) },
  push: { takes: 5000, remote: true, finishes: true, run: push },
  chain: { takes: 5000, remote: true, run: chain },
  gate: { takes: 600_000, remote: true, run: gate },
  "push-chain": { takes: 5000, remote: true, finishes: true, run: pushChain },
  resolve: {
    remote: true,
    finishes: true,
    run(sim, { item, close }) {
      if (close) sim.issues.set(item, { ...sim.issues.get(item), open: false });
      sim.after(1000, () => sim.readIssues());
      return { closed: close };
    },
  },
  clean: {
    run(sim, _effect, { id, landed, tree }) {
      if (!landed && tree?.change) return { kept: "it has work that never landed" };
      sim.git.clones.delete(id);
      return { kept: null };
    },
  },
};

export function perform(sim, effect) {
  const { supervisor } = sim;
  const handler = handlers[effect.kind];
  assert(handler, `the simulation has no answer to the effect "${effect.kind}"`);
  sim.after(sim.upTo(handler.takes ?? 300), () => {
    if (sim.supervisor !== supervisor) return;
    sim.append([{ effect: effect.id, ...outcome(sim, effect, handler) }]);
  });
}

function outcome(sim, effect, { look, run, remote, finishes }) {
  const item = sim.state.items[effect.item];
  const failed = (error, passing = false) => ({ type: "effect.failed", error, passing });
  // Calling an effect off is a race that the effect may win.
  if (item && item.stepRun.id !== effect.stepRun && !finishes && sim.chance(0.5)) return failed("it was called off");
  if (remote && sim.strikes("outage")) return failed("the network is down", true);
  const found = sim.supervisor.inherited.has(effect.id) ? look?.(sim, effect) : undefined;
  if (!found && effect.kind !== "close" && sim.strikes("brokenEffect")) return failed("it broke");
  return { type: "effect.done", kind: effect.kind, result: found ?? run(sim, effect, item) ?? null };
}

function check(sim, { sha, approved }, item) {
  const { parent, patch } = sim.git.commits.get(sha);
  const { held, green } = sim.truth;
  if (!held.has(patch))
    held.set(patch, !(item.origin === "merge") && sim.strikes("holds") && sim.pick(["test", "protected"]));
  const exact = approved || held.get(patch) !== "protected";
  const baseRed = !(item.origin === "merge") && sim.git.redBases.has(parent);
  const red = baseRed || sim.strikes("red");
  if (exact && !red) green.add(sha);
  return {
    sha,
    exact,
    holds: held.get(patch) ? [{ file: "a.js", why: "it is guarded", lines: [] }] : [],
    rungs: [{ name: "tests", result: red ? "red" : "green", ms: 1, log: null, note: null }],
    failure: red ? "a test fails" : null,
    baseRed,
  };
}

function push(sim, effect, item) {
  const { base, commits, merged } = sim.git;
  if (sim.strikes("lostRace")) pushFromOutside(sim);
  const commit = commits.get(effect.sha);
  assert(base.includes(commit.parent), `#${item.id} is pushed with a change under it that has not landed`);
  if (commit.parent === tipOf(sim)) {
    beforePush(sim, effect, item);
    base.push(effect.sha);
    if (commit.merges) merged.add(commit.merges);
  }
  fetch(sim);
  return { pushed: base.includes(effect.sha) };
}
