import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, posix } from "node:path";
import { pathNotes } from "../ecosystems/table.ts";
import { Refusal } from "../errors.ts";
import { readJson, writeWhole } from "../files.ts";
import { inTree } from "../git/trees.ts";
import { runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";
import { matcher } from "./matcher.ts";
import { readSetupOutput, remove, type Stamps, topmost, writeSetupOutput } from "./stamps.ts";

// Each result of set-up is a folder of the store, named `<key>.<id>`. It is written once, before any other command has
// run in the tree that made it, and after that only read. A folder without `result.json` is unfinished or half deleted.

/** `stamps` lists a result that other trees can use. Without it, the folder holds only download caches. */
export type Stored = { name: string; stamps?: Stamps };

/** The folder of the tree that made a result, and the result's files in which each copy has its own folder instead. */
type Origin = { folder: string; notedIn: string[] };

/** Where package managers keep downloads, in the home. */
const downloadCaches = `.cache Library/Caches .npm/_cacache .local/share/pnpm/store Library/pnpm/store .yarn/berry
  .bun/install/cache .local/share/uv/python .cargo/registry .cargo/git go/pkg/mod .m2/repository .m2/wrapper
  .gradle/caches .gradle/wrapper .nuget/packages .gem/specs .bundle/cache .composer/cache .hex/packages`
  .split(/\s+/)
  .map((path) => `home/${path}`);

/** An empty file, in a result that was made from a commit of the base. */
const fromBase = "from-base";

/** The folders that are being read or written, once for each user. */
const inUse: string[] = [];

const folderOf = ({ paths }: Project, ...names: string[]): string => join(paths.state, "setups", ...names);

/** The finished results, the last used first. */
function listed(project: Project): string[] {
  const usedAt = (name: string): number =>
    statSync(folderOf(project, name, "result.json"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const names = existsSync(folderOf(project)) ? readdirSync(folderOf(project)) : [];
  return names.filter((name) => usedAt(name) > 0).sort((a, b) => usedAt(b) - usedAt(a));
}

const newestFromBase = (project: Project): string | undefined =>
  listed(project).find((name) => existsSync(folderOf(project, name, fromBase)));

const nameFor = (project: Project, key: string): string | undefined =>
  listed(project).find((name) => name.startsWith(`${key}.`));

export const isStored = (project: Project, key: string): boolean => nameFor(project, key) !== undefined;

/** Calls `use` with the stored result of a key, if there is one, and keeps that from being deleted meanwhile. */
export function withStored<Result>(
  project: Project,
  key: string,
  use: (stored: Stored | undefined) => Promise<Result>,
): Promise<Result> {
  const name = nameFor(project, key);
  if (!name) return use(undefined);
  const file = folderOf(project, name, "result.json");
  utimesSync(file, new Date(), new Date());
  return using(name, () => use({ ...readJson<Stored>(file), name }));
}

/** Copies paths of a stored result into a tree. */
export const restore = (project: Project, name: string, tree: string, paths: string[]): Promise<void> =>
  using(name, async () => {
    await copy(project, tree, folderOf(project, name), project.paths.tree(tree), topmost(paths));
    const origin = originOf(project, name);
    const notes = [...new Set(origin?.notedIn).intersection(new Set(paths))];
    if (!origin || notes.length === 0) return;
    const script = `while IFS= read -rd '' path; do
        IFS= read -rd '' text < "$2/$path" || true
        text=\${text//"$1/"/"$2/"}; printf %s "$text" > "$2/$path"
      done`;
    const input = notes.map((path) => `${path}\0`).join("");
    await inTree(project, tree, script, { args: [origin.folder, project.paths.tree(tree)], input });
  });

const originOf = (project: Project, name: string): Origin | undefined =>
  readJson<Origin>(folderOf(project, name, "origin.json"));

/** Before a tree is renamed, marks those of set-up's files that hold its path as stale, so that they are replaced. */
export function prepareToMove(project: Project, tree: string): void {
  const made = readSetupOutput(project, tree);
  if (!made?.copyOf || !listed(project).includes(made.copyOf))
    return rmSync(treeFolders(project, tree).made, { force: true });
  const outdated = originOf(project, made.copyOf)?.notedIn.map((path) => [path, "outdated"]);
  if (outdated)
    writeSetupOutput(project, tree, { ...made, stamps: { ...made.stamps, ...Object.fromEntries(outdated) } });
}

/** A build holds its tree's path, so its copy lies beside that tree, and goes with it. */
const buildOf = ({ paths }: Project, tree: string): string => join(paths.tree(tree), "build");

export async function saveBuild(project: Project, tree: string, paths: string[]): Promise<void> {
  await remove(project.paths.tree(tree), ["build"]);
  mkdirSync(buildOf(project, tree));
  await copy(project, tree, project.paths.tree(tree), buildOf(project, tree), topmost(paths));
}

export const restoreBuild = (project: Project, tree: string, paths: string[]): Promise<void> =>
  copy(project, tree, buildOf(project, tree), project.paths.tree(tree), topmost(paths));

/** Gives a tree the downloads of the same inputs, or else the base's. Those of another change could be poisoned. */
export async function warmCaches(project: Project, tree: string, key: string): Promise<void> {
  const name = nameFor(project, key) ?? newestFromBase(project);
  if (!name) return;
  const caches = downloadCaches.filter((path) => existsSync(folderOf(project, name, path)));
  await restore(project, name, tree, caches);
}

/** Stores what set-up has just made in a tree. Returns its name, if other trees can use it. */
export async function store(
  project: Project,
  tree: string,
  { key, stamps, onBase }: { key: string; stamps: Stamps; onBase: boolean },
): Promise<string | undefined> {
  const name = `${key}.${randomUUID().slice(0, 8)}`;
  const tops = topmost(Object.keys(stamps));
  // With a teardown, set-up makes something outside the tree, which each tree must have for itself.
  const notedIn = project.profile.checks.teardown ? undefined : await filesWithTreePath(project, tree, tops);
  const movable = notedIn?.every((path) => path in stamps && isPathNote(path));
  await using(name, async () => {
    mkdirSync(folderOf(project, name), { recursive: true, mode: 0o700 });
    const kept = movable ? tops : downloadCaches.filter((path) => path in stamps);
    await copy(project, tree, project.paths.tree(tree), folderOf(project, name), kept);
    const origin = { folder: project.paths.tree(tree), notedIn };
    if (movable && notedIn?.length) writeWhole(folderOf(project, name, "origin.json"), JSON.stringify(origin));
    if (onBase) writeWhole(folderOf(project, name, fromBase), "");
    writeWhole(folderOf(project, name, "result.json"), JSON.stringify(movable ? { stamps } : {}));
    await removeOld(project);
  });
  return movable ? name : undefined;
}

async function removeOld(project: Project): Promise<void> {
  const kept = new Set([
    ...listed(project).slice(0, project.profile.run.coders + 2),
    newestFromBase(project),
    ...inUse,
  ]);
  const old = readdirSync(folderOf(project)).filter((name) => !kept.has(name));
  for (const name of old) rmSync(folderOf(project, name, "result.json"), { force: true });
  await remove(folderOf(project), old);
}

async function using<Result>(name: string, task: () => Promise<Result>): Promise<Result> {
  inUse.push(name);
  try {
    return await task();
  } finally {
    inUse.splice(inUse.indexOf(name), 1);
  }
}

const isPathNote = matcher(pathNotes);

/**
 * The files that hold the tree's absolute path, as those of a virtual environment do. Logs do not count. It gives
 * nothing if the path cannot be replaced: if a link or a binary file holds it.
 */
async function filesWithTreePath(project: Project, tree: string, tops: string[]): Promise<string[] | undefined> {
  if (tops.length === 0) return [];
  const folder = project.paths.tree(tree);
  const pattern = `*${folder.replaceAll(/[\\*?[]/g, String.raw`\$&`)}/*`;
  const script = `export LC_ALL=C; xargs -0 sh -c '
    folder=$1 pattern=$2; shift 2
    find "$@" -type l -lname "$pattern" -exec echo link ";" -o -type f ! -name "*.log" -exec grep -lF -e "$folder/" {} +
    ' sh "$1" "$2" | while IFS= read -r file; do
      if [ ! -f "$file" ] || IFS= read -rd '' _ < "$file"; then echo fixed; break; fi
      printf '%s\\n' "\${file#"$1/"}"
    done`;
  const input = tops.map((path) => `${folder}/${path}`).join("\0");
  const files = (await inTree(project, tree, script, { args: [folder, pattern], input })).split("\n").filter(Boolean);
  return files.includes("fixed") ? undefined : files;
}

/** Copies in the jail, so that no link in a tree can lead it elsewhere. Files are cloned where the disk can do that. */
async function copy(project: Project, tree: string, from: string, to: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const toTree = to === project.paths.tree(tree);
  const shell = shellFor(project, tree, "git", toTree ? { readable: [from] } : { writable: [to] });
  const script = `while IFS= read -rd '' path && IFS= read -rd '' parent; do
      [ -d "$2/$parent" ] || mkdir -p "$2/$parent"
      cp -a ${process.platform === "darwin" ? "-c" : "--reflink=auto"} "$1/$path" "$2/$parent/" || exit
    done`;
  const input = paths.map((path) => `${path}\0${posix.dirname(path)}\0`).join("");
  const ran = await runIn(shell, script, { args: [from, to], input, timeout: project.profile.checks.timeout });
  if (ran.exitCode !== 0) throw new Refusal(`the result of set-up cannot be copied: ${ran.output.slice(0, 2000)}`);
}
