import assert from "node:assert/strict";
import { trainInputs } from "../../src/core/inputs.ts";
import { prerequisites } from "../../src/core/items/dependencies.ts";
import { joinedAt } from "../../src/core/train/members.ts";
import { holdsClaims, noteLanding } from "./features/machines.ts";
import { commitOf, fetch, mergeOn, pushFromOutside, rebase, tipOf, withoutPages } from "./git.ts";
import { beforeLanding, confirmEvidence, markGreen } from "./promises.ts";

// The train's effects. A patch that turns the suite red does so wherever it stands.

export function chain(sim, { items, top }) {
  const [base, misfits] = [fetch(sim), []];
  const links = top?.base === base ? [...top.links] : [];
  const again = top && top.base !== base ? top.links.map(({ item, joined }) => ({ id: item, joined })) : [];
  for (const { id, joined } of [...again, ...items]) {
    const item = sim.state.items[id];
    const follows = prerequisites(sim.state, item).every((on) => links.some((link) => link.item === on.id));
    if (joinedAt(item) !== joined || !follows) continue;
    const onto = links.at(-1)?.sha ?? base;
    const pages = item.tree.code ? `+w${sim.wiki.version}` : "";
    const synced = item.origin === "merge" ? mergeOn(sim, onto) : rebase(sim, item.tree, onto + pages);
    const { change } = synced.tree;
    if (change && (item.origin === "merge" || change.patch === item.tree.change.patch))
      links.push({ item: id, joined, sha: withoutPages(change.head) });
    else if (links.length === 0) {
      const code = pages && { base, head: change ? withoutPages(change.head) : null };
      misfits.push({ item: id, joined, ...synced, tree: { ...synced.tree, ...(code && { code }) } });
    }
  }
  return { base, links, misfits };
}

export function gate(sim, { sha, upTo, only }) {
  const { git, truth } = sim;
  let [at, red] = [sha, false];
  for (; git.commits.has(at) && !git.base.includes(at); at = git.commits.get(at).parent) {
    const { patch } = git.commits.get(at);
    if (!truth.guilty.has(patch)) truth.guilty.set(patch, sim.strikes("redGate"));
    red ||= truth.guilty.get(patch);
  }
  const result = { sha, part: null, failure: null, log: null, inputs: trainInputs(sim.profile) };
  const failedFiles = only ?? (upTo === null && sim.chance(0.5) ? ["a.test.js"] : undefined);
  if (red || git.redBases.has(at)) return { ...result, part: "tests", failure: "it fails", failedFiles };
  if (only) return result;
  markGreen(sim, sha);
  return { ...result, complete: true };
}

export function pushChain(sim, { chain: { base, links }, inputs }) {
  if (sim.strikes("lostRace")) pushFromOutside(sim);
  const tip = links.at(-1).sha;
  const items = links.map(({ item }) => item);
  const stands = inputs === trainInputs(sim.profile) && confirmEvidence(sim, items);
  const claimed = items.filter((id) => sim.state.items[id].origin === "issue");
  const goes = base === tipOf(sim) && stands && holdsClaims(sim, claimed);
  for (const { item, sha } of goes ? links : []) {
    const { parent, patch, merges } = commitOf(sim, sha);
    assert(parent === tipOf(sim), `#${item} is pushed with a change under it that has not landed`);
    assert(sim.truth.guilty.get(patch) === false, `#${item} is pushed without a green suite`);
    beforeLanding(sim, { sha, tip }, sim.state.items[item]);
    sim.git.base.push(sha);
    noteLanding(sim, sim.state.items[item], sha);
    if (merges) sim.git.merged.add(merges);
  }
  fetch(sim);
  return { pushed: sim.git.base.includes(tip) };
}
