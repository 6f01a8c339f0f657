import { existsSync } from "node:fs";
import { excerpt } from "../checks/excerpt.ts";
import { runSetup, setupKey } from "../checks/setup.ts";
import type { Tree } from "../core/evidence.ts";
import type { Item } from "../core/item.ts";
import { itemTree } from "../core/steps/trees.ts";
import { readJson, writeWhole } from "../files.ts";
import { treeFolders } from "../jail/shell.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { inert } from "../tracker/github/text.ts";
import { squash } from "./changes.ts";
import { commit } from "./commits.ts";
import { line } from "./git.ts";
import { checkOut, inTree, takeWork } from "./trees.ts";

/** `key` identifies the last set-up that passed. `moving` is set while a checkout is under way. */
type TreeRecord = { key?: string; moving?: true };

/** The item's tree with whatever has been done in its clone since it was last collected. */
export async function collect(project: Project, item: Item, tree: Tree, tip: string): Promise<Tree> {
  const { mirror } = project;
  const name = itemTree(item.id);
  if (!isIntact(project, name)) return tree;
  const work = await takeWork(project, name, [...new Set([tree.base, tree.work])]);
  if (work === tree.work) return tree;
  const found = (await line(mirror.git(["merge-base", work, tree.base, tip], { okay: [1] }))) || tree.base;
  const base = (tree.code && (await outsideFilesOf(project)?.baseOf(mirror, work, found))) || found;
  const change = await squash(mirror, base, work, commitMessage(project, item));
  // The same files keep their commit, and with it their checks.
  const same = base === tree.base && change?.patch === tree.change?.patch;
  return { ...tree, base, work, change: same ? tree.change : change };
}

/** Rewrites the commit message of work that was collected before its `done`, to add the summary and the agent. */
export async function signed(project: Project, item: Item, tree: Tree): Promise<Tree> {
  const { base, change } = tree;
  if (!change || change.head !== item.tree?.change?.head || item.checks[change.head]) return tree;
  const head = await commit(project.mirror, `${change.head}^{tree}`, [base], commitMessage(project, item));
  return { ...tree, change: { ...change, head } };
}

/** Resets the clone to the tree's head, unless it is on that base already. Collect its work first, or it is lost. */
export async function moveClone(project: Project, item: Item, tree: Tree): Promise<Tree> {
  const name = itemTree(item.id);
  if (item.tree && isIntact(project, name) && (await project.mirror.contains(tree.work, tree.base))) return tree;
  const { record } = treeFolders(project, name);
  const work = tree.change?.head ?? tree.base;
  const { key } = readJson<TreeRecord>(record) ?? {};
  writeWhole(record, JSON.stringify({ key, moving: true }));
  await checkOut(project, name, work);
  await inTree(project, name, "git clean --quiet --force -d");
  writeWhole(record, JSON.stringify({ key }));
  return { ...tree, work };
}

/** Runs set-up in the clone if its inputs have changed. Returns the failure, if there is one. */
export async function setUpClone(
  project: Project,
  item: Item,
  tree: Tree,
  signal: AbortSignal,
): Promise<string | undefined> {
  const name = itemTree(item.id);
  const { record } = treeFolders(project, name);
  const { key } = await setupKey(project, tree.work);
  if (readJson<TreeRecord>(record)?.key === key) return;
  const ran = await runSetup(project, name, signal);
  // What set-up made or changed is no part of the coder's work, even where the project forgets to ignore it.
  const keepOut =
    "git reset --quiet --hard; git -c core.quotePath=false ls-files --others --exclude-standard --directory | sed 's|^|/|' >> .git/info/exclude";
  if (ran) await inTree(project, name, keepOut);
  signal.throwIfAborted();
  if (ran && ran.exitCode !== 0) return `\`${project.profile.checks.setup}\` failed:\n\n${excerpt(ran)}`;
  writeWhole(record, JSON.stringify({ key }));
}

function isIntact(project: Project, name: string): boolean {
  const { work, record } = treeFolders(project, name);
  const known = readJson<TreeRecord>(record);
  return known !== undefined && !known.moving && existsSync(work);
}

function commitMessage({ profile }: Project, { id, issue, done }: Item): string {
  const trailers = [`Issue: #${id}`, done && `Agent: ${done.worker} (${done.model})`].filter(Boolean).join("\n");
  const paragraphs = [`${issue.title} (#${id})`, done?.summary.trim(), trailers].filter(Boolean);
  const message = `${paragraphs.join("\n\n")}\n`.replaceAll("\0", "");
  // GitHub acts on mentions and closing keywords in commits too.
  return profile.tracker.kind === "github" ? inert(message) : message;
}
