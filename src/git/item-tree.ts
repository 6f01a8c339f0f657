import { existsSync } from "node:fs";
import { join } from "node:path";
import { cleanTree } from "../checks/clean-tree.ts";
import { excerpt } from "../checks/excerpt.ts";
import { excludeSetupOutput, leftOut } from "../checks/left-out.ts";
import { setupKey } from "../checks/setup.ts";
import { setUpAgain } from "../checks/setup-again.ts";
import { folderStamp, readSetupOutput } from "../checks/stamps.ts";
import type { Tree } from "../core/evidence.ts";
import { hasLandedBefore, type Item } from "../core/item.ts";
import { messageResult } from "../core/items/message.ts";
import { messageOf } from "../errors.ts";
import { readJson, writeWhole } from "../files.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { describe, squash } from "./changes.ts";
import { commit } from "./commits.ts";
import { line, messageAt } from "./git.ts";
import { missingCommits } from "./landed.ts";
import { commitMessage } from "./message.ts";
import { putIndexAside, takeSpare } from "./spare-trees.ts";
import { mendTree, needsMending, requireWhole } from "./tree-health.ts";
import { checkOut, inTree, takeWork } from "./trees.ts";

/**
 * `key` identifies the last set-up that passed. `moving` is set while a checkout is under way, and
 * `throwaway` until a coder has been given the tree.
 */
type TreeRecord = { key?: string; moving?: true; throwaway?: true };

/** The item's tree with whatever has been done in its clone since it was last collected. */
export async function collect(project: Project, item: Item, last: Tree, tip: string): Promise<Tree> {
  const name = item.treeName;
  const tree = await inMirror(project, last);
  if (!isIntact(project, name)) return tree;
  const take = (): Promise<string> =>
    takeWork(project, name, [...new Set([tree.base, tree.work])], requireWhole(tree.work));
  // Nearly every tree is whole, and each start of the jail takes time.
  const work = await take().catch(async (error: unknown) => {
    if (!messageOf(error).endsWith(needsMending)) throw error;
    return (await mendTree(project, name, tree.work)) && take();
  });
  if (!work) return tree;
  const [ignored, taken] = await Promise.all([
    leftOut(project, name, work),
    work === tree.work ? tree : withWork(project, item, { ...tree, work }, tip),
  ]);
  return { ...taken, leftOut: ignored.length > 0 ? ignored : undefined };
}

/** Gives a tree the base and the change that go with its new work. */
async function withWork(project: Project, item: Item, tree: Tree, tip: string): Promise<Tree> {
  const { mirror } = project;
  const { work } = tree;
  const found = (await line(mirror.git(["merge-base", work, tree.base, tip], { okay: [1] }))) || tree.base;
  const base = (tree.code && (await outsideFilesOf(project)?.baseOf(mirror, work, found))) || found;
  const change = await squash(mirror, base, work, commitMessage(project, item));
  // The same files keep their commit, and with it their checks.
  const same = base === tree.base && change?.patch === tree.change?.patch;
  return { ...tree, base, change: same ? tree.change : change };
}

/** Mends the item's clone if it needs that, and refuses if git is in the middle of something there. False if it is gone. */
export async function hasClone(project: Project, item: Item, tree: Tree): Promise<boolean> {
  return isIntact(project, item.treeName) && mendTree(project, item.treeName, tree.work);
}

/** If the mirror was removed and made again, the work has to be taken from the clone once more. */
async function inMirror({ mirror }: Project, tree: Tree): Promise<Tree> {
  if (!existsSync(join(mirror.folder, "objects"))) await mirror.fetch();
  const missing = await missingCommits(mirror, tree.change ? [tree.work, tree.change.head] : []);
  return missing.length > 0 ? { ...tree, work: tree.base, change: null } : tree;
}

/** Rewrites the commit message of work that was collected before its `done`, or whose `done` changed only the words. */
export async function withCurrentMessage(project: Project, item: Item, tree: Tree): Promise<Tree> {
  const { base, change } = tree;
  if (!change || change.head !== item.tree?.change?.head) return tree;
  const message = commitMessage(project, item);
  if (item.checks[change.head] && !(await isReworded(project, item, change.head, message))) return tree;
  const head = await commit(project.mirror, `${change.head}^{tree}`, [base], message);
  return { ...tree, change: { ...change, head } };
}

/** A commit that has been checked is kept, unless its coder gave a new subject or may have been asked for new words. */
async function isReworded({ mirror }: Project, item: Item, head: string, message: string): Promise<boolean> {
  const wasAsked = messageResult(item) === "red" || item.note?.kind === "person";
  if (!wasAsked && !item.done?.subject) return false;
  const written = await messageAt(mirror.git, head);
  return wasAsked ? written.trim() !== message.trim() : written.split("\n", 1)[0] !== message.split("\n", 1)[0];
}

/** The same change, with the present title as its subject. One that was given, or checked, stays. */
export async function retitled(project: Project, item: Item, tree: Tree): Promise<Tree> {
  const { base, change } = tree;
  if (!change || hasLandedBefore(item) || item.done?.subject || messageResult(item)) return tree;
  const [subject] = commitMessage(project, item).split("\n", 1);
  const [written, ...rest] = (await messageAt(project.mirror.git, change.head)).trim().split("\n");
  if (written === subject) return tree;
  const head = await commit(project.mirror, `${change.head}^{tree}`, [base], `${[subject, ...rest].join("\n")}\n`);
  return { ...tree, change: { ...change, head } };
}

/**
 * Puts the clone on the tree's base and sets it up. Collect its work first, or it is lost. `failure` is set-up's, if
 * that fails.
 */
export async function prepareClone(
  project: Project,
  item: Item,
  wanted: Tree,
  signal: AbortSignal,
): Promise<{ tree: Tree; failure?: string }> {
  const name = item.treeName;
  const { work, record } = treeFolders(project, name);
  const known = readJson<TreeRecord>(record);
  const isNew = !known || known.throwaway || !existsSync(work);
  const stays = item.tree && isIntact(project, name) && (await holdsChange(project, item, wanted));
  const tree = stays ? wanted : { ...wanted, work: wanted.change?.head ?? wanted.base };
  if (!isNew && !stays) await move(project, name, tree.work, known);
  const { key } = await setupKey(project, tree.work);
  if (!isNew && known.key === key) return { tree };

  if (isNew) takeSpare(project, name);
  const ran = await (isNew ? cleanTree : setUpAgain)(project, name, tree.work, signal);
  if (project.profile.checks.setup) await excludeSetupOutput(project, name, tree.work);
  signal.throwIfAborted();
  const failed = ran && ran.exitCode !== 0;
  putIndexAside(project, name);
  writeWhole(record, JSON.stringify(failed ? {} : { key }));
  return { tree, failure: failed ? `\`${project.profile.checks.setup}\` failed:\n\n${excerpt(ran)}` : undefined };
}

/** Whether the clone is on the tree's base, and lacks no edit that a person has made to the change. */
async function holdsChange({ mirror }: Project, { ownEdit }: Item, { work, base, change }: Tree): Promise<boolean> {
  if (!(await mirror.contains(work, base))) return false;
  return !ownEdit || !change || (await describe(mirror, work, change.head)) === null;
}

async function move(project: Project, name: string, sha: string, { key }: TreeRecord): Promise<void> {
  const { record } = treeFolders(project, name);
  writeWhole(record, JSON.stringify({ key, moving: true }));
  await checkOut(project, name, sha);
  // Cleaning also takes the empty folders that set-up made.
  const stamps = Object.entries(readSetupOutput(project, name)?.stamps ?? {});
  const input = stamps.flatMap(([path, stamp]) => (stamp === folderStamp ? `../${path}\0` : [])).join("");
  const script = `folders=(); while IFS= read -rd '' path; do [ ! -d "$path" ] || folders+=("$path"); done
    git clean --quiet --force -d
    for path in "\${folders[@]}"; do [ -e "$path" ] || mkdir -p "$path"; done`;
  await inTree(project, name, script, { input });
  writeWhole(record, JSON.stringify({ key }));
}

function isIntact(project: Project, name: string): boolean {
  const { work, record } = treeFolders(project, name);
  const known = readJson<TreeRecord>(record);
  return known !== undefined && !known.moving && !known.throwaway && existsSync(work);
}
