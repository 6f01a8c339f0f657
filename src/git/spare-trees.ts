import { existsSync, renameSync, rmSync } from "node:fs";
import { removeTree } from "../checks/clean-tree.ts";
import { prepareToMove } from "../checks/setup-store.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";

// Writing every file of a large repository takes seconds. So a finished item's tree goes to a later item, and
// `cleanTree` puts right what differs, as it does in a checking tree.

/** Two for each coder, since it begins its next item before the tree of its last is free. */
const spareFolders = ({ profile, paths }: Project): string[] =>
  Array.from({ length: 2 * profile.run.coders }, (_, at) => paths.tree(`spare-${at + 1}`));

const firstIndex = (project: Project, tree: string): string => `${treeFolders(project, tree).index}.first`;

/** Puts the index of a tree's first checkout aside until the tree is a spare, since a coder's commits make it stale. */
export function putIndexAside(project: Project, tree: string): void {
  const { index } = treeFolders(project, tree);
  if (existsSync(index)) renameSync(index, firstIndex(project, tree));
}

/** Keeps a tree that holds no work for a later item, or removes it if there are enough. */
export async function keepAsSpare(project: Project, tree: string): Promise<void> {
  const { record, index } = treeFolders(project, tree);
  const spare = spareFolders(project).find((folder) => !existsSync(folder));
  if (!spare || project.profile.checks.teardown || !existsSync(firstIndex(project, tree)))
    return removeTree(project, tree);
  rmSync(record, { force: true });
  prepareToMove(project, tree);
  renameSync(firstIndex(project, tree), index);
  renameSync(project.paths.tree(tree), spare);
}

/** Starts a tree that does not exist yet from a spare one, if there is one. It must then go through `cleanTree`. */
export function takeSpare(project: Project, tree: string): void {
  const spare = spareFolders(project).find((folder) => existsSync(folder));
  if (spare && !existsSync(project.paths.tree(tree))) renameSync(spare, project.paths.tree(tree));
}
