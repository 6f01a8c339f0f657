import { existsSync, rmSync } from "node:fs";
import { excludeSetupOutput } from "../checks/left-out.ts";
import { Refusal } from "../errors.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";
import { inTree, rebuildRepository } from "./trees.ts";

/** What a coder may leave half done, in the order in which to deal with it. In each, HEAD holds only part of the work. */
const halfDone = [
  ["[ -e .git/rebase-apply/applying ]", "`git am` is in progress. Run `git am --continue` or `git am --abort`."],
  [
    "[ -d .git/rebase-merge ] || [ -d .git/rebase-apply ]",
    "A rebase is in progress. Run `git rebase --continue` or `git rebase --abort`.",
  ],
  ["[ -e .git/MERGE_HEAD ]", "A merge is in progress. Run `git merge --continue` or `git merge --abort`."],
  [
    "[ -e .git/REVERT_HEAD ] || { [ -f .git/sequencer/todo ] && grep -q ^revert .git/sequencer/todo; }",
    "A revert is in progress. Run `git revert --continue` or `git revert --abort`.",
  ],
  [
    "[ -e .git/CHERRY_PICK_HEAD ] || [ -d .git/sequencer ]",
    "A cherry-pick is in progress. Run `git cherry-pick --continue` or `git cherry-pick --abort`.",
  ],
  ["[ -e .git/BISECT_START ]", "A bisect is in progress. Run `git bisect reset`."],
  [
    "! git symbolic-ref --quiet HEAD",
    "HEAD is detached. Run `git switch work` to go back, or `git switch -C work` if this commit holds all of the work.",
  ],
  [
    "git rev-parse --quiet --verify refs/stash",
    "There is a stash. Run `git stash pop`, or `git stash drop` if it is not needed.",
  ],
] as const;

const script = `export GIT_DIR=.git
  if [ -L .git ] || [ ! -f .git/index ] || ! { git cat-file -e 'HEAD^{tree}' && git cat-file -e "$1" && git ls-files -- .git; } >/dev/null 2>&1; then
    if [ -z "$(ls -A | grep -vx .git)" ]; then echo gone; else echo broken; fi; exit
  fi
  ${halfDone.map(([test], index) => `if { ${test}; } >/dev/null 2>&1; then echo ${index}; exit; fi`).join("\n")}`;

export const needsMending = "the tree needs mending";

/** A script that fails with `needsMending`, unless `mendTree` would find nothing to do. */
export const requireWhole = (last: string): string =>
  `if [ -n "$(set -- ${last}; ${script})" ]; then echo ${needsMending} >&2; exit 1; fi`;

/** Git is in the middle of something in a tree, so its work cannot be taken. The message says what to do. */
export class HalfDone extends Refusal {
  readonly advice: string;

  constructor(folder: string, advice: string) {
    super(`the work in ${folder} is not whole. ${advice}`);
    this.advice = advice;
  }
}

/**
 * Makes sure that an item's tree can hand in its work. A missing or broken `.git` is rebuilt round the files, at the
 * commit `last` that they grew from. False if the files are gone too, and the tree has to be made again.
 */
export async function mendTree(project: Project, tree: string, last: string): Promise<boolean> {
  const { work, record } = treeFolders(project, tree);
  const found = existsSync(work) ? await inTree(project, tree, script, { args: [last] }) : "gone";
  if (found === "gone") {
    rmSync(record, { force: true });
    return false;
  }
  if (found === "broken") {
    await rebuildRepository(project, tree, last);
    if (project.profile.checks.setup) await excludeSetupOutput(project, tree, last, { hasWork: true });
  } else if (found) throw new HalfDone(work, halfDone[Number(found)]?.[1] ?? found);
  return true;
}
