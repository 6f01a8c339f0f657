import { isDeepStrictEqual } from "node:util";
import { baseFor } from "../../src/core/items/dependencies.ts";

// Git in the abstract: a commit is a parent and a patch, and a patch is a name.

export const newGit = () => ({
  commits: new Map(),
  /** The remote base, oldest first. */
  base: ["root"],
  defaultSha: "root",
  merged: new Set(["root"]),
  redBases: new Set(),
  /** By item: the patch that its clone holds. */
  clones: new Map(),
  names: 0,
});

export const tipOf = ({ git }) => git.base.at(-1);
export const fresh = ({ git }, prefix) => `${prefix}${++git.names}`;

function changeOn(sim, parent, patch, more = {}) {
  const head = fresh(sim, "c");
  sim.git.commits.set(head, { parent, patch, ...more });
  return { head, patch, files: [], added: 1, removed: 0 };
}

export function fetch(sim) {
  const { base, defaultSha, merged } = sim.git;
  const counts = { ahead: base.length - 1, behind: merged.has(defaultSha) ? 0 : 1 };
  const branches = { base: "integration", default: "main", baseSha: tipOf(sim), defaultSha, ...counts, merge: "" };
  if (!isDeepStrictEqual(branches, sim.state.branches)) sim.append([{ type: "branches.seen", branches }]);
  return tipOf(sim);
}

export function pushFromOutside(sim) {
  sim.git.base.push(fresh(sim, "o"));
  if (sim.strikes("redBase")) sim.git.redBases.add(tipOf(sim));
}

export function collect(sim, { id, tree }) {
  const work = sim.git.clones.get(id);
  if (!work || work === tree.work) return tree;
  return { base: tree.base, work, change: changeOn(sim, tree.base, work) };
}

export function onCurrentBase(sim, item, landing = false) {
  fetch(sim);
  const tip = landing ? tipOf(sim) : baseFor(sim.state, sim.profile, item, tipOf(sim));
  const untouched = { base: tip, work: tip, change: null };
  if (item.origin === "merge") {
    const { defaultSha, merged } = sim.git;
    if (merged.has(defaultSha)) return { tree: untouched, conflict: null };
    if (sim.strikes("conflict")) return { tree: untouched, conflict: "both changed a.js" };
    const change = changeOn(sim, tip, fresh(sim, "p"), { merges: defaultSha });
    return { tree: { ...untouched, change }, conflict: null };
  }
  return rebase(sim, item.tree ? collect(sim, item) : untouched, tip);
}

export function rebase(sim, tree, tip) {
  if (tree.base === tip || !tree.change) return { tree: { ...tree, base: tip }, conflict: null };
  const { patch } = tree.change;
  if (sim.git.base.some((sha) => sim.git.commits.get(sha)?.patch === patch))
    return { tree: { ...tree, base: tip, change: null }, conflict: null };
  const conflict = sim.strikes("conflict") ? "both changed a.js" : null;
  const rebased = conflict || sim.strikes("patchShifts") ? fresh(sim, "p") : patch;
  return { tree: { ...tree, base: tip, change: changeOn(sim, tip, rebased) }, conflict };
}
