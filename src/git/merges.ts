import type { Tree } from "../core/evidence.ts";
import type { Project } from "../project.ts";
import { describe, merge, type Rebased, rebase, squash } from "./changes.ts";
import { commit } from "./commits.ts";
import { withTrailers } from "./message.ts";

/** The base's tip with the default branch merged in. If the base has nothing of its own, that is the branch itself. */
export async function mergeInto(project: Project, tip: string, theirs: string, message: string): Promise<Rebased> {
  const { mirror } = project;
  const unchanged: Tree = { base: tip, work: tip, change: null };
  if (await mirror.contains(tip, theirs)) return { tree: unchanged, conflict: null };
  const merged = (await mirror.contains(theirs, tip)) ? undefined : await merge(project, tip, theirs);
  if (merged?.conflict) return { tree: unchanged, conflict: merged.conflict };
  const head = merged ? await commit(mirror, merged.tree, [tip, theirs], `${message}\n`) : theirs;
  const change = (await describe(mirror, tip, head)) ?? { head, patch: head, files: [], added: 0, removed: 0 };
  return { tree: { ...unchanged, change }, conflict: null };
}

/** The base's tip with one of its commits undone. */
export async function revertOn(project: Project, tip: string, sha: string, title: string): Promise<Rebased> {
  const parent = await project.mirror.git.revparse([`${sha}^`]);
  const message = withTrailers(project, `${title}\n\nThis reverts commit ${sha}.`);
  const change = await squash(project.mirror, sha, parent, message);
  return rebase(project, { base: sha, work: parent, change }, tip);
}
