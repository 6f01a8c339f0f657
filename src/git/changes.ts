import { createHash, randomUUID } from "node:crypto";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Change, Tree } from "../core/evidence.ts";
import { Refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Project } from "../project.ts";
import { commit, scratchCommit } from "./commits.ts";
import { withDrivers } from "./drivers.ts";
import { diffTree, messageAt } from "./git.ts";
import type { Mirror } from "./mirror.ts";

/** Everything between two commits as one commit, or null if they hold the same files. */
export async function squash(mirror: Mirror, base: string, work: string, message: string): Promise<Change | null> {
  const [head, change] = await Promise.all([
    commit(mirror, `${work}^{tree}`, [base], message),
    describe(mirror, base, work),
  ]);
  return change && { ...change, head };
}

/** The files, line counts and patch id of a diff, or null if it is empty. The diff goes through a file to stay binary. */
export async function describe({ git, folder }: Mirror, base: string, head: string): Promise<Change | null> {
  const file = join(folder, `${randomUUID()}.patch`);
  try {
    await git([...diffTree, "--numstat", "-z", "-p", "--binary", "--no-renames", `--output=${file}`, base, head]);
    if (statSync(file).size > limits.diff)
      throw new Refusal(`the change is larger than the limit of ${limits.diff} bytes`);
    const output = readFileSync(file);
    if (output.length === 0) return null;
    const end = output.indexOf("\0\0");
    const stats = output.toString("utf8", 0, end).split("\0");
    const rows = stats.map((row) => row.split("\t"));
    const total = (column: number): number => rows.reduce((sum, row) => sum + (Number(row[column]) || 0), 0);
    const files = rows.map((row) => row.slice(2).join("\t"));
    return { head, patch: patchId(output.toString("latin1", end + 2)), files, added: total(0), removed: total(1) };
  } finally {
    rmSync(file, { force: true });
  }
}

/** A hash of every byte of the diff but its line numbers and blob ids, which a rebase changes by itself. */
const patchId = (diff: string): string =>
  createHash("sha256")
    .update(diff.replaceAll(/(?<=\n)(index |@@ )[^\n]*/g, "$1"), "latin1")
    .digest("hex")
    .slice(0, 32);

export type Merged = { tree: string; conflict: string | null };

/** Merges two commits with no working tree. A conflict leaves its markers in the tree, and is described. */
export async function merge(project: Project, ours: string, theirs: string): Promise<Merged> {
  const output = await withDrivers(project, (git) =>
    git(["merge-tree", "--write-tree", "--name-only", ours, theirs], { okay: [1] }),
  );
  const [tree = "", ...rest] = output.trim().split("\n");
  const conflicts = rest.filter((row) => row.startsWith("CONFLICT")).join("\n") || rest.join("\n");
  return { tree, conflict: conflicts.replaceAll(ours, "the base").replaceAll(theirs, "the change") || null };
}

/** Merges as if `base`, a parent of `theirs`, were the merge base, whatever the history. */
export const mergeFrom = async (project: Project, base: string, ours: string, theirs: string): Promise<Merged> =>
  merge(project, await scratchCommit(project.mirror, `${ours}^{tree}`, [base], "base"), theirs);

export type Rebased = { tree: Tree; conflict: string | null };

/** The same change on another base. With a conflict, the commit holds the markers for a coder to resolve. */
export async function rebase(project: Project, tree: Tree, onto: string): Promise<Rebased> {
  const { mirror } = project;
  if (tree.base === onto || !tree.change) return { tree: { ...tree, base: onto }, conflict: null };
  const { head } = tree.change;
  const [merged, message] = await Promise.all([mergeFrom(project, tree.base, onto, head), messageAt(mirror.git, head)]);
  const change = await describe(mirror, onto, await commit(mirror, merged.tree, [onto], `${message.trim()}\n`));
  return { tree: { ...tree, base: onto, change }, conflict: merged.conflict };
}

/** A diff to show. One NUL makes git call a file binary, which could hide code, so only mostly binary files are left out. */
export async function diffOf({ git }: Pick<Mirror, "git">, base: string, head: string): Promise<string> {
  const files = (await git([...diffTree, "-p", "-M", "--text", base, head])).split(/(?<=\n)(?=diff --git )/);
  const isBinary = (diff: string): boolean => diff.replaceAll(/[\0\ufffd]/g, "").length < 0.9 * diff.length;
  return files.map((diff) => (isBinary(diff) ? `${diff.split("\n", 1)[0]}\nA binary file.\n` : diff)).join("");
}
