import { chmodSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { execa } from "execa";
import { readJson, writeWhole } from "../files.ts";
import { oncePerList, submoduleMode } from "../git/files.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";

// Paths here start at a tree's folder, so with `work/` or `home/`.

/** Files and folders by path. A file's stamp changes on any write. */
export type Stamps = Record<string, string>;

/**
 * What set-up made in a tree. `key` is empty if it failed, and `copyOf` names the stored result that it matches. If it
 * `isBuilt`, it includes a build of the base, and the tree has its own copy of both.
 */
export type SetupOutput = { key: string; stamps: Stamps; copyOf?: string; isBuilt?: true };

/** A commit's paths, and whether each is a folder. */
export type Tracked = ReadonlyMap<string, boolean>;

export const folderStamp = "folder";

export const readSetupOutput = (project: Project, tree: string): SetupOutput | undefined =>
  readJson<SetupOutput>(treeFolders(project, tree).made);

export const writeSetupOutput = (project: Project, tree: string, made: SetupOutput): void =>
  writeWhole(treeFolders(project, tree).made, JSON.stringify(made));

/** Uses ctime, which unlike mtime no program can set back. */
export const stampOf = (stats: Stats): string => (stats.isDirectory() ? folderStamp : `${stats.ino} ${stats.ctimeMs}`);

export const trackedIn = oncePerList((files): Tracked => {
  const tracked = new Map(["work", "home"].map((path) => [path, true]));
  for (const [file, { mode }] of files) {
    let path = `work/${file}`;
    tracked.set(path, mode === submoduleMode);
    while (!tracked.has((path = posix.dirname(path)))) tracked.set(path, true);
  }
  return tracked;
});

/** Whether the commit has a file where set-up made something, or a folder where it made a file. */
export const clashes = (stamps: Stamps, tracked: Tracked): boolean =>
  Object.keys(stamps).some((path) => tracked.has(path) && !(tracked.get(path) && stamps[path] === folderStamp));

/** The folders above a path, outermost first, without `work` or `home`. */
export const above = (path: string): string[] =>
  path
    .split("/")
    .map((_, index, parts) => parts.slice(0, index).join("/"))
    .slice(2);

/** The paths that are inside none of the others. Each folder between two of them must be among them. */
export function topmost(paths: string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !all.has(posix.dirname(path)));
}

/** Stamps everything in a tree that is not in the commit. */
export async function stampUntracked(folder: string, tracked: Tracked): Promise<Stamps> {
  const stamps: Stamps = {};
  await walk(folder, ["work", "home"], tracked, (path, stats) => {
    if (!stats || (path.endsWith("/.git") && tracked.has(posix.dirname(path)))) return false;
    stamps[path] = stampOf(stats);
    return true;
  });
  return stamps;
}

/** Stamps those of the paths that exist. */
export async function stampPaths(folder: string, paths: string[]): Promise<Stamps> {
  const stamps: Stamps = {};
  for (const [index, path] of paths.entries()) {
    const stats = lstatSync(`${folder}/${path}`, { throwIfNoEntry: false });
    if (stats) stamps[path] = stampOf(stats);
    if (index % 2000 === 1999) await setImmediate();
  }
  return stamps;
}

/** Deletes all that is neither in the commit nor as set-up made it. Returns the stamps that still hold. */
export async function sweep(folder: string, tracked: Tracked, made: Stamps): Promise<Stamps> {
  const intact = Object.fromEntries(Object.entries(made).filter(([path]) => tracked.get(path)));
  const strays: string[] = [];
  let unnamed = false;
  // Set-up may have made something in a folder of a submodule, or beside a copied file.
  const parents = new Set(topmost(Object.keys(made)).flatMap(above));
  await walk(folder, ["work", "home"], tracked, (path, stats) => {
    unnamed ||= !stats;
    if (stats && made[path] === stampOf(stats)) intact[path] = stampOf(stats);
    else if (stats?.isDirectory() && parents.has(path)) return true;
    else strays.push(path);
    return path in intact;
  });
  // A name that is not UTF-8 cannot be passed on, so everything goes.
  await remove(folder, unnamed ? ["work", "home"] : strays);
  return unnamed ? {} : intact;
}

/** Deletes paths of a folder without blocking the event loop. Go, for one, leaves folders that must be unlocked first. */
export async function remove(folder: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const script = `rm -rf "$@" 2>/dev/null || for path; do [ -L "$path" ] || chmod -R u+rwX "$path"; rm -rf "$path" || exit; done`;
  const input = paths.map((path) => `${folder}/${path}`).join("\0");
  await execa("xargs", ["-0", "sh", "-c", script, "sh"], { input });
}

/**
 * Visits what is under `tops` and not in the commit, without following links, and enters a folder if `visit` says so.
 * Tracked files cost nothing, since git checks those faster. It yields now and then, so as not to block the event loop.
 */
export async function walk(
  folder: string,
  tops: string[],
  tracked: Tracked,
  visit: (path: string, stats: Stats | undefined) => boolean,
): Promise<void> {
  const pending = tops.filter((path) => lstatSync(`${folder}/${path}`, { throwIfNoEntry: false }));
  for (const [index, path] of pending.entries()) {
    if (index % 2000 === 1999) await setImmediate();
    const stats = lstatSync(`${folder}/${path}`, { throwIfNoEntry: false });
    const enters = (tracked.get(path) && stats?.isDirectory()) || visit(path, stats);
    if (!enters || !stats?.isDirectory()) continue;
    if ((stats.mode & 0o700) !== 0o700) chmodSync(`${folder}/${path}`, stats.mode | 0o700);
    for (const entry of readdirSync(`${folder}/${path}`, { withFileTypes: true })) {
      const inner = `${path}/${entry.name}`;
      if (tracked.get(inner) !== false || entry.isDirectory()) pending.push(inner);
    }
  }
}
