import { inTree } from "../git/trees.ts";
import type { Ran } from "../jail/run.ts";
import type { Project } from "../project.ts";
import { cleanTree, removeTree } from "./clean-tree.ts";
import { runSetup, setupKey } from "./setup.ts";
import { isStored, restore, withStored } from "./setup-store.ts";
import {
  above,
  clashes,
  folderStamp,
  readSetupOutput,
  remove,
  stampUntracked,
  topmost,
  trackedIn,
  writeSetupOutput,
} from "./stamps.ts";

/**
 * Sets up a tree in which a coder has worked, and keeps the coder's ignored files. What is made here is never stored,
 * since the coder could have tampered with it. Returns set-up's result, if it ran here.
 */
export async function setUpAgain(
  project: Project,
  tree: string,
  sha: string,
  signal: AbortSignal,
): Promise<Ran | undefined> {
  const folder = project.paths.tree(tree);
  const { key, files } = await setupKey(project, sha);
  const tracked = trackedIn(files);
  const old = readSetupOutput(project, tree);
  // The last result could be copied, so this one probably can be too. The checks will need it anyway.
  if (old?.copyOf && !isStored(project, key)) {
    await cleanTree(project, `${tree}-setup`, sha, signal);
    await removeTree(project, `${tree}-setup`);
  }
  const before = await stampUntracked(folder, tracked);
  const isOld = (path: string): boolean => old?.stamps[path] === before[path];

  const copyOf = await withStored(project, key, async (stored) => {
    if (!stored?.stamps || clashes(stored.stamps, tracked)) return undefined;
    const { name, stamps } = stored;
    const bothFolders = (path: string): boolean => before[path] === folderStamp && stamps[path] === folderStamp;
    const holdsCoders = new Set(Object.keys(before).flatMap((path) => (isOld(path) ? [] : above(path))));
    const isReplaced = (path: string): boolean =>
      path in stamps ? !bothFolders(path) : isOld(path) && !holdsCoders.has(path);
    await remove(folder, topmost(Object.keys(before).filter(isReplaced)));
    await restore(project, name, tree, Object.keys(stamps));
    return name;
  });
  const ran = copyOf ? undefined : await runSetup(project, tree, signal);
  if (ran) await inTree(project, tree, "git reset --quiet --hard");
  const after = Object.entries(await stampUntracked(folder, tracked));
  const stamps = Object.fromEntries(after.filter(([path, stamp]) => before[path] !== stamp || isOld(path)));
  writeSetupOutput(project, tree, { key, stamps, copyOf });
  return ran;
}
