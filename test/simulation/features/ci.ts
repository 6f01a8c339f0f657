import assert from "node:assert/strict";
import { codeHead } from "../../../src/core/evidence.ts";

// The forge's CI: the branches that it is given, and a base that it finds red after a push.

export const ci = {
  isOn: ({ features }) => features.includes("ci"),
  initial: () => ({ ciBranches: new Set(), ciRuns: new Set() }),

  effects: { "ci-remove": { remote: true, run: (sim, { branch }) => void sim.ciBranches.delete(branch) } },

  outside(sim) {
    const { pushed, ci } = sim.state;
    if (!sim.supervisor || !pushed || ci.red || !sim.strikes("redCi")) return;
    sim.append([{ type: "ci.red", sha: pushed, names: ["deploy"], logs: "it fails", commits: [] }]);
  },

  afterTurn(sim) {
    const { effects, items, ci } = sim.state;
    for (const { id: run, kind, whole, item, sha } of Object.values(effects)) {
      if (!(kind === "gate" || whole) || sim.ciRuns.has(run)) continue;
      assertReviewed(sim, whole ? codeHead(items[item].tree) : sha);
      const branch = `pipeline/ci/${run}`;
      sim.append([{ type: "ci.asked", run, sha, branch }]);
      sim.ciRuns.add(run);
      sim.ciBranches.add(branch);
    }
    if (ci.red?.mending.some((id) => items[id].landed)) sim.append([{ type: "ci.green", sha: sim.state.pushed }]);
    // What was appended here has to be decided on.
    if (sim.supervisor.decidedAt !== sim.state.seq) sim.after(0, () => {});
  },

  afterEvent({ ciBranches, state }, { type, effect, retryAt }, before) {
    const { kind, branch } = before.effects[effect] ?? {};
    if (type === "effect.failed" && kind === "ci-remove" && retryAt === null) ciBranches.delete(branch);
    if (type !== "effect.started") return;
    if (effect.kind === "ci-remove")
      assert(!state.effects[state.ci.branches[effect.branch].run], `${effect.branch} is removed while CI runs it`);
    for (const id of state.effects[`e${state.seq}`].lands ?? []) {
      const mayLand = !state.ci.red || state.ci.red.mending.includes(id) || state.items[id].origin !== "issue";
      assert(mayLand, `#${id} lands on a base that CI has found red`);
    }
  },

  whenQuiet: ({ ciBranches }) => assert.deepEqual([...ciBranches], [], "branches of ours are left on the remote"),
};

function assertReviewed({ git, truth }, sha) {
  for (let at = sha; git.commits.has(at) && !git.base.includes(at); at = git.commits.get(at).parent) {
    const { patch, merges } = git.commits.get(at);
    if (merges) continue;
    assert(
      [...truth.ready].some((passed) => passed.startsWith(`${patch} `)),
      `${at} goes to CI without a review`,
    );
    assert(!truth.held.get(patch) || truth.approved.has(`approval ${patch}`), `${at} goes to CI with unapproved holds`);
  }
}
