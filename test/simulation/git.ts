import { isDeepStrictEqual } from "node:util";
import { baseFor } from "../../src/core/items/dependencies.ts";

// Git in the abstract: a commit is a parent and a patch, and a patch is a name. With the wiki on, a commit that
// also holds the pages is named after the code's commit and the wiki's version, as in "c7+w2".

export const newGit = () => ({
  commits: new Map(),
  /** The remote base, oldest first. */
  base: ["root"],
  defaultSha: "root",
  merged: new Set(["root"]),
  redBases: new Set(),
  /** By item: the patch that its clone holds. */
  clones: new Map(),
  /** By item: the files that it changes, the commit that its branch holds, and somebody else's commit on top. */
  files: new Map(),
  branches: new Map(),
  foreign: new Map(),
  names: 0,
});

export const tipOf = ({ git }) => git.base.at(-1);
export const fresh = ({ git }, prefix) => `${prefix}${++git.names}`;

export const withoutPages = (sha) => sha.split("+")[0];
export const commitOf = ({ git }, sha) => git.commits.get(withoutPages(sha));

function changeOn(sim, parent, patch, { files = [], merges }) {
  const head = fresh(sim, "c");
  sim.git.commits.set(head, { parent: withoutPages(parent), patch, merges });
  return { head: parent.replace(/^[^+]*/, head), patch, files, added: 1, removed: 0 };
}

function filesOf(sim, id) {
  const kinds = [["a.js"], ["wiki/Home.md"], ["a.js", "wiki/Home.md"]];
  if (!sim.git.files.has(id)) sim.git.files.set(id, sim.wiki ? sim.pick(kinds) : kinds[0]);
  return sim.git.files.get(id);
}

function withCode(sim, tree) {
  if (!sim.wiki) return tree;
  const head = tree.change?.files.includes("a.js") ? withoutPages(tree.change.head) : null;
  return {
    ...tree,
    wiki: { dir: "wiki", tip: tree.base.split("+")[1] },
    code: { base: withoutPages(tree.base), head },
  };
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
  return withCode(sim, { base: tree.base, work, change: changeOn(sim, tree.base, work, { files: filesOf(sim, id) }) });
}

export function onCurrentBase(sim, item, landing = false) {
  fetch(sim);
  const base = sim.wiki && item.origin === "issue" ? `${tipOf(sim)}+w${sim.wiki.version}` : tipOf(sim);
  const tip = landing ? base : baseFor(sim.state, sim.profile, item, base);
  const untouched = { base: tip, work: tip, change: null };
  if (item.origin === "merge") return mergeOn(sim, tip);
  const { tree, conflict } = rebase(sim, item.tree ? collect(sim, item) : untouched, tip);
  return { tree: withCode(sim, tree), conflict };
}

export function rebase(sim, tree, tip) {
  if (tree.base === tip || !tree.change) return { tree: { ...tree, base: tip }, conflict: null };
  const { patch } = tree.change;
  if (sim.wiki?.published.has(patch) || sim.git.base.some((sha) => commitOf(sim, sha)?.patch === patch))
    return { tree: { ...tree, base: tip, change: null }, conflict: null };
  const conflict = sim.strikes("conflict") ? "both changed a.js" : null;
  const rebased = conflict || sim.strikes("patchShifts") ? fresh(sim, "p") : patch;
  return { tree: { ...tree, base: tip, change: changeOn(sim, tip, rebased, tree.change) }, conflict };
}

export function mergeOn(sim, tip) {
  const untouched = { base: tip, work: tip, change: null };
  const { defaultSha, merged } = sim.git;
  if (merged.has(defaultSha)) return { tree: untouched, conflict: null };
  if (sim.strikes("conflict")) return { tree: untouched, conflict: "both changed a.js" };
  return {
    tree: { ...untouched, change: changeOn(sim, tip, fresh(sim, "p"), { merges: defaultSha }) },
    conflict: null,
  };
}
