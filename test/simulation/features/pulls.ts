import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { Outage } from "../../../src/errors.ts";
import { commitOf, fetch, fresh, pushFromOutside, tipOf } from "../git.ts";
import { beforeLanding, confirmEvidence, markGreen } from "../promises.ts";
import { confirmClaim, noteLanding } from "./machines.ts";

// GitHub's pull requests, with CI and the people who review, close and merge them.

export const pulls = {
  isOn: ({ land }) => land === "pull-request",
  initial: () => ({ github: { pulls: [], ci: new Map(), polling: false } }),

  effects: {
    seed: { remote: true, run: (sim) => ({ sha: fresh(sim, "seed") }) },
    draft: { remote: true, run: openPull },
    present: { remote: true, run: present },
    "ci-logs": { remote: true, run: (_sim, { sha }) => ({ sha, text: "a test fails in CI" }) },
    merge: { takes: 5000, remote: true, run: (sim, effect, item) => ({ refusal: merge(sim, effect, item) }) },
  },

  outside(sim) {
    const pull = sim.pick(sim.github.pulls.filter(({ state }) => state === "open"));
    if (!pull) return;
    const sha = sim.git.branches.get(pull.item);
    if (sim.strikes("remark")) pull.remarks.push({ id: fresh(sim, "remark"), text: "Rename it." });
    else if (sim.strikes("closedPull")) pull.state = "closed";
    else if (sim.github.ci.has(sha) && !sim.truth.landed.has(pull.item) && sim.strikes("mergeByHand"))
      squash(sim, pull);
  },

  afterTurn(sim) {
    if (sim.github.polling || !followed(sim).some((item) => changeIn(sim, item))) return;
    sim.github.polling = true;
    sim.after(sim.upTo(30_000), () => {
      sim.github.polling = false;
      if (sim.supervisor) for (const { id } of followed(sim)) refresh(sim, id);
    });
  },

  mend({ github: { ci } }) {
    for (const [sha, state] of ci) if (state === "red") ci.set(sha, "green");
  },
};

const followed = ({ state }) =>
  Object.values(state.items).filter(
    ({ pull, status, ownership }) => pull && !pull.merge && status !== "closed" && ownership !== "taken-over",
  );

function read(sim, item, number) {
  const { state, merge, head = sim.git.branches.get(item.id), remarks } = sim.github.pulls[number - 1];
  const pull = { number, url: `pull/${number}`, state, head, merge, foreign: null, ci: null, remarks: [] };
  if (state !== "open" || !item.published) return pull;
  pull.foreign = sim.git.foreign.get(item.id) ?? null;
  if (item.step !== "land") return pull;
  const ci = { sha: item.published, state: sim.github.ci.get(item.published) ?? "none", names: ["tests"] };
  return { ...pull, ci, remarks: remarks.filter(({ id }) => !item.passedOn.includes(id)) };
}

function changeIn(sim, item) {
  const pull = item.pull && !item.pull.merge && read(sim, item, item.pull.number);
  return pull && !isDeepStrictEqual(pull, item.pull) ? pull : undefined;
}

function refresh(sim, id) {
  const pull = changeIn(sim, sim.state.items[id]);
  if (pull) sim.append([{ type: "pull.seen", item: id, pull }]);
}

function openPull(sim, _effect, item) {
  const { pulls } = sim.github;
  assert(sim.git.branches.has(item.id), `#${item.id} opens a pull request with no branch`);
  const number =
    pulls.findIndex((pull) => pull.item === item.id && pull.state === "open") + 1 ||
    pulls.push({ item: item.id, state: "open", merge: null, remarks: [] });
  sim.append([{ type: "pull.seen", item: item.id, pull: read(sim, item, number) }]);
}

function present(sim, { item, sha }) {
  const { ci } = sim.github;
  if (!ci.has(sha)) {
    ci.set(sha, "pending");
    sim.after(sim.upTo(600_000), () => ci.set(sha, sim.strikes("redCi") ? "red" : "green"));
  }
  refresh(sim, item);
  return { sha };
}

function merge(sim, { sha, onto }, item) {
  assert(sim.github.ci.get(sha) === "green", `${sha} is to be merged before CI passed`);
  refresh(sim, item.id);
  const { pull } = sim.state.items[item.id];
  if (pull.state !== "open" || pull.foreign || pull.remarks.length > 0) return null;
  if (pull.head !== sha) throw new Outage("the pull request changed just before its merge");
  confirmClaim(sim, item.id);
  if (sim.strikes("lostRace")) pushFromOutside(sim);
  if (!confirmEvidence(sim, [item.id]) || fetch(sim) !== onto) return null;
  if (sim.strikes("refusedMerge")) return "branch protection refuses the merge";
  assert(commitOf(sim, sha).parent === onto, `#${item.id} is merged with a change under it that has not landed`);
  if (sim.profile.checks.on === "ci") markGreen(sim, sha);
  beforeLanding(sim, { sha }, item);
  squash(sim, sim.github.pulls[pull.number - 1]);
  refresh(sim, item.id);
  noteLanding(sim, item, tipOf(sim));
  fetch(sim);
  return null;
}

function squash(sim, pull) {
  const [head, merge] = [sim.git.branches.get(pull.item), fresh(sim, "c")];
  sim.git.commits.set(merge, { ...commitOf(sim, head), parent: tipOf(sim) });
  sim.git.base.push(merge);
  sim.truth.landed.add(pull.item);
  sim.truth.settled.add(pull.item);
  Object.assign(pull, { state: "merged", head, merge });
}
