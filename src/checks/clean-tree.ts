import { cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { readJson, writeWhole } from "../files.ts";
import { attributesFiles } from "../git/attributes.ts";
import { filesAt } from "../git/files.ts";
import { editedFunction } from "../git/scripts.ts";
import { checkOut, inTree } from "../git/trees.ts";
import type { Ran } from "../jail/run.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { Project } from "../project.ts";
import { runSetup, runTeardown, setupKey } from "./setup.ts";
import { isStored, restore, restoreBuild, store, warmCaches, withStored } from "./setup-store.ts";
import {
  clashes,
  readSetupOutput,
  remove,
  type SetupOutput,
  type Stamps,
  stampPaths,
  stampUntracked,
  sweep,
  type Tracked,
  trackedIn,
  writeSetupOutput,
} from "./stamps.ts";

/** A tree, the commit that it is to hold, and the key of that commit's set-up. */
type Target = { project: Project; tree: string; sha: string; key: string; tracked: Tracked };

/** `undone` lists the tracked files that set-up changed. They are put back, since checks run on exactly the commit. */
export type SetupRan = Ran & { undone?: string[] };

const inTurn = oneAtATime();

/**
 * Makes a tree hold a commit, what set-up makes for it, and nothing else. Set-up runs only if neither the tree nor the
 * store has a result for the same inputs. Returns set-up's result, unless the tree had it already.
 */
export async function cleanTree(
  project: Project,
  tree: string,
  sha: string,
  signal?: AbortSignal,
): Promise<SetupRan | undefined> {
  const target = await targetOf(project, tree, sha);
  const isFirst = (): boolean =>
    Boolean(project.profile.checks.setup) && !isStored(project, target.key) && !ownResult(target);
  // Trees that ask at the same moment wait for the first.
  const runIfFirst = async (): Promise<Ran | undefined> => (isFirst() ? run(target, signal) : undefined);
  const first = isFirst() ? await inTurn(runIfFirst, join(project.paths.state, target.key)) : undefined;
  return first ?? reuseOrRun(target, signal);
}

/** Whether `cleanTree` would have to run set-up or copy its result, unless something has damaged what the tree has. */
export const needsSetUp = async (project: Project, tree: string, sha: string): Promise<boolean> =>
  Boolean(project.profile.checks.setup) && !ownResult(await targetOf(project, tree, sha));

/** Runs the teardown command if the tree was set up, then deletes the tree. */
export async function removeTree(project: Project, tree: string): Promise<void> {
  await tearDown(project, tree);
  await remove(dirname(project.paths.tree(tree)), [tree]);
}

async function targetOf(project: Project, tree: string, sha: string): Promise<Target> {
  const { key, files } = await setupKey(project, sha);
  const { workdir } = project.profile;
  const tracked = trackedIn(files);
  if (!tracked.get(join("work", workdir)))
    throw new Refusal(`project.workdir: the commit ${sha.slice(0, 10)} has no folder ${workdir}. Commit and push it.`);
  return { project, tree, sha, key, tracked };
}

/** The key of a result that serves one commit alone. */
const privateKey = ({ key, sha }: Target): string => `${key} ${sha}`;

/** What an earlier set-up made in the tree, if it suits the commit. */
function ownResult(target: Target): SetupOutput | undefined {
  const made = readSetupOutput(target.project, target.tree);
  const suits = made && [target.key, privateKey(target)].includes(made.key) && !clashes(made.stamps, target.tracked);
  return suits ? made : undefined;
}

async function reuseOrRun(target: Target, signal?: AbortSignal): Promise<Ran | undefined> {
  const { project, tree, key, tracked } = target;
  const began = Date.now();
  const folder = project.paths.tree(tree);
  const own = ownResult(target);
  const intact = own ? await sweep(folder, tracked, own.stamps) : {};
  const changed = Object.keys(own?.stamps ?? {}).filter((path) => !intact[path]);
  if (own && changed.length === 0) return void (await checkOutClean(target));
  if (own?.isBuilt) {
    await checkOutClean(target);
    await restoreBuild(project, tree, changed);
    return void writeSetupOutput(project, tree, {
      ...own,
      stamps: { ...intact, ...(await stampPaths(folder, changed)) },
    });
  }
  if (!project.profile.checks.setup) {
    await startAfresh(target);
    return void writeSetupOutput(project, tree, { key, stamps: {} });
  }
  return withStored(project, key, async (stored) => {
    if (!stored?.stamps || clashes(stored.stamps, tracked)) return run(target, signal);
    const kept = own?.copyOf === stored.name ? intact : undefined;
    await (kept ? checkOutClean(target) : startAfresh(target));
    const missing = Object.keys(stored.stamps).filter((path) => !kept?.[path]);
    await restore(project, stored.name, tree, missing);
    writeSetupOutput(project, tree, {
      key,
      stamps: { ...kept, ...(await stampPaths(folder, missing)) },
      copyOf: stored.name,
    });
    const output = "Set-up has run on these inputs before, so its result was copied.\n";
    return { exitCode: 0, timedOut: false, output, ms: Date.now() - began };
  });
}

/** Other items will use the result, so it is made from the base, and not from a worker's code, if their inputs agree. */
async function run(target: Target, signal?: AbortSignal): Promise<Ran> {
  const { project, tree, sha, key, tracked } = target;
  const tip = await project.mirror.tip();
  const base = (await project.mirror.contains(tip, sha)) ? target : await targetOf(project, tree, tip);
  const source = base.key === key ? base : target;
  const { ran, stamps } = await runAfresh(source, signal);
  if (ran.exitCode === 0) {
    const onBase = source === base;
    const copyOf = isStored(project, key) ? undefined : await store(project, tree, { key, stamps, onBase });
    writeSetupOutput(project, tree, { key, stamps, copyOf });
  }
  if (source !== target && (ran.exitCode !== 0 || clashes(stamps, tracked))) {
    const own = await runAfresh(target, signal);
    if (own.ran.exitCode === 0) writeSetupOutput(project, tree, { key: privateKey(target), stamps: own.stamps });
    await checkOutClean(target);
    return own.ran;
  }
  if (source !== target) await sweep(project.paths.tree(tree), tracked, stamps);
  await checkOutClean(target);
  return ran;
}

async function runAfresh(target: Target, signal?: AbortSignal): Promise<{ ran: SetupRan; stamps: Stamps }> {
  const { project, tree, key, tracked } = target;
  await startAfresh(target);
  // Submodules and copied files are there already.
  const before = await stampUntracked(project.paths.tree(tree), tracked);
  await warmCaches(project, tree, key);
  const ran = (await runSetup(project, tree, signal)) as Ran;
  const after = Object.entries(await stampUntracked(project.paths.tree(tree), tracked));
  const stamps = Object.fromEntries(after.filter(([path]) => !(path in before)));
  writeSetupOutput(project, tree, { key: "", stamps });
  const script = `${editedFunction}
    edited | xargs -0 git diff --name-only --ignore-submodules=untracked HEAD -- 2>/dev/null | head -n 20`;
  const undone = (await inTree(project, tree, script)).split("\n").filter(Boolean);
  const note = undone.length > 0 ? `\n${undoneText(undone)}\n` : "";
  return { ran: { ...ran, output: ran.output + note, undone }, stamps };
}

export const undoneText = (files: string[]): string =>
  `Set-up changes ${files.join(", ")}, which git tracks. Checks run on the commit as it is, so that is undone. If they need the change, commit it, or make it in checks.test.`;

/** Leaves only the commit in the tree. */
async function startAfresh(target: Target): Promise<void> {
  const { project, tree, tracked } = target;
  await tearDown(project, tree);
  await sweep(project.paths.tree(tree), tracked, {});
  await checkOutClean(target);
  writeWhole(treeFolders(project, tree).record, JSON.stringify({ throwaway: true }));
}

/** Keeps git's index where no worker can change it, so that the next checkout writes only the files that differ. */
async function checkOutClean({ project, tree, sha }: Target): Promise<void> {
  const { work, index } = treeFolders(project, tree);
  // Attributes decide which bytes a file has on disk, so the index holds only for as long as they do.
  const files = attributesFiles(await filesAt(project.mirror, sha));
  const attributes = [...files].map(([path, { id }]) => id + path).join();
  if (readJson(`${index}.attributes`) !== attributes) {
    rmSync(index, { force: true });
    writeWhole(`${index}.attributes`, JSON.stringify(attributes));
  }
  await checkOut(project, tree, sha);
  cpSync(join(work, ".git/index"), `${index}.new`, { preserveTimestamps: true });
  renameSync(`${index}.new`, index);
}

async function tearDown(project: Project, tree: string): Promise<void> {
  const { record, made } = treeFolders(project, tree);
  // After a crash in mid-teardown, what set-up made here must not be used again.
  if (existsSync(made))
    writeSetupOutput(project, tree, { key: "", stamps: readSetupOutput(project, tree)?.stamps ?? {} });
  if (existsSync(record)) await runTeardown(project, tree);
  for (const file of [record, made]) rmSync(file, { force: true });
}
