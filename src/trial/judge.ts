import { cleanTree, removeTree } from "../checks/clean-tree.ts";
import { excerpt } from "../checks/excerpt.ts";
import { inspect } from "../checks/guards.ts";
import { isTestFile } from "../checks/kinds.ts";
import { Refusal } from "../errors.ts";
import { filesAt } from "../git/files.ts";
import type { Git } from "../git/git.ts";
import { overlay } from "../git/overlay.ts";
import { type Ran, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import type { Project } from "../project.ts";
import type { PastCommit } from "./commits.ts";

// The real commits and their tests are only ever in the judge's own mirror and tree, which no coder can reach.

const tree = "judge";

/** Copies a commit with its history, and nothing that came after it, from a repository on this machine. */
export const copyCommit = (git: Git, from: string, sha: string, ref: string): Promise<string> =>
  git(["-c", "protocol.version=2", "fetch", "--quiet", "--no-tags", "--update-shallow", "--", from, `+${sha}:${ref}`]);

/** Why a commit cannot tell a good change from a bad one, or null if it can. */
export async function whyUnfit(judge: Project, commit: PastCommit, signal: AbortSignal): Promise<string | null> {
  await copyCommit(judge.mirror.git, judge.profile.repository, commit.sha, "refs/trial/real");
  const after = await runTests(judge, commit.sha, signal);
  if (after.isSetup) throw new Refusal(`set-up fails on it:\n${excerpt(after)}`);
  if (after.exitCode !== 0) return "its tests do not pass after it";
  const before = await runTests(judge, await withRealTests(judge, commit, commit.parent), signal);
  return before.exitCode === 0 ? "its tests pass before it too" : null;
}

/** Whether the real commit's tests pass on a coder's work, which is the commit `head` of the repository `from`. */
export async function isSolved(
  judge: Project,
  commit: PastCommit,
  { from, head }: { from: string; head: string },
  signal: AbortSignal,
): Promise<boolean> {
  await copyCommit(judge.mirror.git, from, head, "refs/trial/work");
  // An edit to what runs the tests is taken back.
  const { judged } = await inspect(judge, commit.parent, head);
  return (await runTests(judge, await withRealTests(judge, commit, judged), signal)).exitCode === 0;
}

export const removeJudgesTree = (judge: Project): Promise<void> => removeTree(judge, tree);

/** A commit's source with exactly the test files of the real commit. */
async function withRealTests({ mirror, profile }: Project, real: PastCommit, sha: string): Promise<string> {
  const listed = await Promise.all([filesAt(mirror, sha), filesAt(mirror, real.sha)]);
  const paths = new Set(listed.flatMap((files) => [...files.keys()]));
  return overlay(mirror, sha, real.sha, [...paths].filter(isTestFile(profile)));
}

async function runTests(judge: Project, sha: string, signal: AbortSignal): Promise<Ran & { isSetup: boolean }> {
  const { test, timeout } = judge.profile.checks;
  const setup = await cleanTree(judge, tree, sha, signal);
  const isSetup = setup !== undefined && setup.exitCode !== 0;
  const ran = isSetup ? setup : await runIn(shellFor(judge, tree, "checks"), test, { timeout, signal });
  // A run that was cut short is no result.
  signal.throwIfAborted();
  return { ...ran, isSetup };
}
