import assert from "node:assert/strict";
import { joinedAt } from "../../src/core/candidate/members.ts";
import { prerequisites } from "../../src/core/items/dependencies.ts";
import { holdsClaims, noteLanding } from "./features/machines.ts";
import { fetch, pushFromOutside, rebase, tipOf } from "./git.ts";
import { beforeLanding, confirmEvidence, markGreen } from "./promises.ts";

// The candidate's effects. A patch that turns the gate red does so wherever it stands.

export function chain(sim, { items }) {
  const [base, links, misfits] = [fetch(sim), [], []];
  for (const { id, joined } of items) {
    const item = sim.state.items[id];
    const follows = prerequisites(sim.state, item).every((on) => links.some((link) => link.item === on.id));
    if (joinedAt(item) !== joined || !follows) continue;
    const synced = rebase(sim, item.tree, links.at(-1)?.sha ?? base);
    const { change } = synced.tree;
    if (change?.patch === item.tree.change.patch) links.push({ item: id, joined, sha: change.head });
    else if (links.length === 0) misfits.push({ item: id, joined, ...synced });
  }
  return { base, links, misfits };
}

export function gate(sim, { sha }) {
  const { git, truth } = sim;
  let [at, red] = [sha, false];
  for (; !git.base.includes(at); at = git.commits.get(at).parent) {
    const { patch } = git.commits.get(at);
    if (!truth.guilty.has(patch)) truth.guilty.set(patch, sim.strikes("redGate"));
    red ||= truth.guilty.get(patch);
  }
  if (red || git.redBases.has(at)) return { sha, part: "slow", failure: "it fails", log: null };
  markGreen(sim, sha);
  return { sha, part: null, failure: null, log: null };
}

export function pushChain(sim, { chain: { base, links } }) {
  if (sim.strikes("lostRace")) pushFromOutside(sim);
  const tip = links.at(-1).sha;
  const goes =
    base === tipOf(sim) &&
    confirmEvidence(
      sim,
      links.map(({ item }) => item),
    ) &&
    holdsClaims(
      sim,
      links.map(({ item }) => item),
    );
  for (const { item, sha } of goes ? links : []) {
    const { parent, patch } = sim.git.commits.get(sha);
    assert(parent === tipOf(sim), `#${item} is pushed with a change under it that has not landed`);
    assert(sim.truth.guilty.get(patch) === false, `#${item} is pushed without a green gate`);
    beforeLanding(sim, { sha, tip }, sim.state.items[item]);
    sim.git.base.push(sha);
    noteLanding(sim, sim.state.items[item], sha);
  }
  fetch(sim);
  return { pushed: sim.git.base.includes(tip) };
}
