import assert from "node:assert/strict";
import { failureEvent } from "../../src/core/failures.ts";
import { checkInputs } from "../../src/core/inputs.ts";
import { hasLandedBefore } from "../../src/core/item.ts";
import { Outage, Refusal } from "../../src/errors.ts";
import { featureRules } from "../../src/rules.ts";
import { effectTable } from "../../supervisor/effects/table.ts";
import { closeAgent, openAgent, ring } from "./agents.ts";
import { collect, commitOf, onCurrentBase } from "./git.ts";
import { markGreen } from "./promises.ts";
import { chain, gate, pushChain } from "./train.ts";

/** How the world answers each kind of effect. `takes` is the longest time, and a `remote` one can meet an outage. */
const handlers = {
  open: {
    recover(sim, { id, worker }) {
      if (sim.agents.get(worker)?.opening === id) return { pane: `%${id}`, pid: 1 };
    },
    run(sim, { id, worker }) {
      openAgent(sim, worker, id);
      return { pane: `%${id}`, pid: 1 };
    },
  },
  close: {
    run(sim, { worker }) {
      if (sim.agents.get(worker)?.stuck) throw new Refusal("tmux will not close it");
      closeAgent(sim, worker);
    },
  },
  ring: { run: (sim, { worker, message }) => ring(sim, worker, message) },
  prepare: {
    takes: 20_000,
    remote: true,
    run(sim, { assignment }, item) {
      sim.briefs.set(assignment, item.issue.body);
      return { tree: sim.state.assignments[assignment]?.writes ? onCurrentBase(sim, item).tree : null };
    },
  },
  locate: { remote: true, run: (sim) => ({ files: sim.pick([[], ["a.js"]]), size: sim.upTo(8000) }) },
  collect: { run: (sim, _effect, item) => ({ tree: collect(sim, item) }) },
  sync: { takes: 5000, remote: true, run: (sim, { landing }, item) => onCurrentBase(sim, item, landing) },
  check: { takes: 120_000, run: check },
  script: { takes: 30_000, run: (sim) => ({ ok: !sim.strikes("red"), output: "output" }) },

  chain: { takes: 5000, remote: true, run: chain },
  gate: { takes: 600_000, remote: true, run: gate },
  "push-chain": { takes: 5000, remote: true, run: pushChain },
  publish: { remote: true, run: publish },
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
  const handler =
    handlers[effect.kind] ?? sim.parts.find(({ effects }) => effects?.[effect.kind])?.effects[effect.kind];
  assert(handler, `the simulation has no answer to the effect "${effect.kind}"`);
  sim.after(sim.upTo(handler.takes ?? 300), () => {
    if (sim.supervisor !== supervisor) return;
    sim.append([outcome(sim, effect, handler)]);
  });
}

function outcome(sim, effect, handler) {
  try {
    return {
      type: "effect.done",
      effect: effect.id,
      kind: effect.kind,
      result: resultOf(sim, effect, handler) ?? null,
    };
  } catch (cause) {
    if (!(cause instanceof Refusal || cause instanceof Outage)) throw cause;
    const failure = { error: cause.message, passing: cause instanceof Outage, at: sim.now };
    return failureEvent(sim.state, effect, effectTable[effect.kind].onFailure, failure);
  }
}

function resultOf(sim, effect, { recover, run, remote, hasBegun }) {
  const { kind } = effect;
  const item = sim.state.items[effect.item];
  // Calling an effect off is a race that the effect may win.
  if (item && item.stepRun.id !== effect.stepRun && !effectTable[kind].mustFinish && sim.chance(0.5))
    throw new Refusal("it was called off");
  if (remote && !hasBegun?.(sim, effect) && sim.strikes("outage")) throw new Outage("the network is down");
  const found = sim.supervisor.inherited.has(effect.id) ? recover?.(sim, effect) : undefined;
  if (found) return found;
  // Without this, the kinds that seldom run would hardly ever fail.
  const isFirst = !sim.tried.has(kind);
  sim.tried.add(kind);
  if ((isFirst && sim.strikes("firstTry")) || sim.strikes("brokenEffect")) throw new Refusal("it broke");
  return run(sim, effect, item);
}

function publish({ git, truth }, { item, sha }) {
  const { patch } = git.commits.get(sha) ?? {};
  assert(
    !truth.held.get(patch) || truth.approved.has(`approval ${patch}`),
    `${sha} is published with unapproved holds`,
  );
  if (!git.foreign.has(item)) git.branches.set(item, sha);
  return { foreign: git.foreign.get(item) ?? null };
}

function check(sim, { sha, approved, whole }, item) {
  const partial = sim.profile.checks.test_only && !whole ? true : undefined;
  const { parent, patch } = commitOf(sim, sha);
  const { held } = sim.truth;
  if (!held.has(patch))
    held.set(patch, !(item.origin === "merge") && sim.strikes("holds") && sim.pick(["test", "protected"]));
  if (hasLandedBefore(item)) held.set(patch, false);
  const exact = approved || held.get(patch) !== "protected";
  const baseRed = !(item.origin === "merge") && sim.git.redBases.has(parent);
  const red = baseRed || sim.strikes("red");
  if (exact && !red && (!partial || item.tree.code?.head === null)) markGreen(sim, sha);
  return {
    sha,
    partial,
    inputs: checkInputs({ profile: sim.profile, features: featureRules }, item),
    exact,
    holds: held.get(patch) ? [{ file: "a.js", why: "it is guarded", lines: [] }] : [],
    rungs: [{ name: "tests", result: red ? "red" : "green", ms: 1, log: null, note: null }],
    failure: red ? `a test of ${sim.strikes("sameRed") ? "old" : patch} fails` : null,
    baseRed,
  };
}
