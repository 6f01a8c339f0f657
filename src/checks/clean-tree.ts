import { chmodSync, existsSync, lstatSync, readdirSync, rmSync, type Stats } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readJson, writeWhole } from "../files.ts";
import { checkOut } from "../git/trees.ts";
import type { Ran } from "../jail/run.ts";
import { treeFolders } from "../jail/shell.ts";
import type { Project } from "../project.ts";
import { runSetup, runTeardown, setupKey } from "./setup.ts";

/** The files that set-up made in a tree, each with a stamp that changes on any write. */
type Made = { key: string; stamps: Record<string, string> };

/**
 * Makes a throwaway tree hold a commit, what set-up makes for it, and nothing else. An earlier set-up is kept if its
 * inputs are the same and nothing that it made has been touched since. Returns set-up's result, if it ran.
 */
export async function cleanTree(
  project: Project,
  tree: string,
  sha: string,
  signal?: AbortSignal,
): Promise<Ran | undefined> {
  const folder = project.paths.tree(tree);
  const { record } = treeFolders(project, tree);
  const { key, files } = await setupKey(project, sha);
  const made = readJson<Made>(record);
  const overwritten = files.some((file) => made?.stamps[`work/${file}`]);
  if (made?.key === key && !overwritten && (await deleteStrays(folder, made))) {
    await checkOut(project, tree, sha);
    return undefined;
  }

  await removeTree(project, tree);
  await checkOut(project, tree, sha);
  writeWhole(record, JSON.stringify({ key: "", stamps: {} }));
  const ran = await runSetup(project, tree, signal);
  if (ran && ran.exitCode !== 0) return ran;
  // Set-up may have changed tracked files, but the checks must run on exactly the commit.
  if (ran) await checkOut(project, tree, sha);
  const tracked = new Set(files.flatMap((file) => withParents(`work/${file}`)));
  const stamps: Made["stamps"] = {};
  await walk(folder, (path, stats) => {
    if (path.endsWith("/.git") && tracked.has(path.slice(0, -"/.git".length))) return false;
    if (!tracked.has(path))
      for (const part of withParents(path)) stamps[part] ??= part === path ? stamp(stats) : "folder";
    return true;
  });
  writeWhole(record, JSON.stringify({ key, stamps }));
  return ran;
}

/** Runs the teardown command if the tree was set up, then deletes the tree. */
export async function removeTree(project: Project, tree: string): Promise<void> {
  const folder = project.paths.tree(tree);
  if (existsSync(treeFolders(project, tree).record)) await runTeardown(project, tree);
  rmSync(treeFolders(project, tree).record, { force: true });
  await deleteStrays(folder, { key: "", stamps: {} });
  rmSync(folder, { recursive: true, force: true });
}

/** Deletes all that set-up did not make, and says whether all that it did make is intact. */
async function deleteStrays(folder: string, { stamps }: Made): Promise<boolean> {
  let intact = 0;
  const strays: string[] = [];
  await walk(folder, (path, stats) => {
    if (stamps[path] === stamp(stats)) intact += 1;
    else strays.push(path);
    return true;
  });
  for (const [index, path] of strays.reverse().entries()) {
    rmSync(join(folder, path), { recursive: true, force: true });
    if (index % 500 === 499) await setImmediate();
  }
  return intact === Object.keys(stamps).length;
}

/** Uses ctime, which unlike mtime no program can set back. */
const stamp = (stats: Stats): string => (stats.isDirectory() ? "folder" : `${stats.ino} ${stats.ctimeMs}`);

const withParents = (path: string): string[] =>
  path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));

/** Visits the tree and its home without following links. It yields now and then, so as not to block the event loop. */
async function walk(folder: string, visit: (path: string, stats: Stats) => boolean): Promise<void> {
  const pending = ["work", "home"].filter((name) => existsSync(join(folder, name)));
  for (const [index, path] of pending.entries()) {
    const stats = lstatSync(join(folder, path));
    if (visit(path, stats) && stats.isDirectory()) {
      // Go, for one, leaves folders that their owner cannot delete from.
      if ((stats.mode & 0o700) !== 0o700) chmodSync(join(folder, path), stats.mode | 0o700);
      for (const name of readdirSync(join(folder, path))) pending.push(`${path}/${name}`);
    }
    if (index % 500 === 499) await setImmediate();
  }
}
