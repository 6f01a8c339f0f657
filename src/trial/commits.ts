import { posix } from "node:path";
import { isDoc, isTestFile } from "../checks/kinds.ts";
import { diffTree, fields, gitIn } from "../git/git.ts";
import { limits } from "../limits.ts";
import type { Profile } from "../profile/schema.ts";
import { openTracker } from "../tracker/open.ts";
import type { Draft } from "../tracker/tracker.ts";

/** A past commit as work to do: the issue that asks for it, and the commit to start from. */
export type PastCommit = { sha: string; parent: string; issue: Draft };

/** How many commits are searched for those that changed both source and tests. */
export const searched = 1000;

/** The last commits that changed a file, oldest first. A merge counts as one, against its first parent. */
export async function lastCommits(repository: string, count: number): Promise<PastCommit[]> {
  const git = gitIn(repository);
  const log = ["log", "-z", "--first-parent", "--min-parents=1", "--no-show-signature", "--format=%H %P%n%s%n%b"];
  const rows = await fields(git([...log, `--max-count=${count}`, "HEAD", "--", ":/"]));
  return rows.toReversed().map((row) => {
    const [ids = "", subject = "", ...body] = row.split("\n");
    const [sha = "", parent = ""] = ids.split(" ");
    const title = subject.slice(0, limits.title / 4) || `Commit ${sha.slice(0, 10)}`;
    return { sha, parent, issue: { title, body: body.join("\n").slice(0, limits.issue / 8) } };
  });
}

/** The last commits of the user's checkout that changed both the project's source and its tests, newest first. */
export async function testedCommits(profile: Profile, count: number): Promise<PastCommit[]> {
  const git = gitIn(profile.repository);
  const isTest = isTestFile(profile);
  const isSource = (file: string): boolean =>
    !isTest(file) && !isDoc(file) && !posix.relative(`/${profile.workdir}`, `/${file}`).startsWith("../");
  const found: PastCommit[] = [];
  for (const commit of (await lastCommits(profile.repository, searched)).toReversed()) {
    if (found.length === count) break;
    const files = await fields(git([...diffTree, "--name-only", "-z", commit.parent, commit.sha]));
    if (files.some(isTest) && files.some(isSource)) found.push(commit);
  }
  return found;
}

/** The text of the issue that a commit names, if the tracker has it and lets it in. Otherwise the commit's message. */
export async function issueFor(profile: Profile, { issue: message }: PastCommit): Promise<Draft> {
  const tracker = openTracker(profile);
  // Beside local issues, the number in `Fixes #12` is some other tracker's.
  const naming = tracker.forge ? /\b(?:issue|fix(?:e[sd])?|close[sd]?|resolve[sd]?):? #(\d+)/i : /^Issue: #(\d+)$/m;
  const id = naming.exec(`${message.title}\n${message.body}`)?.[1];
  if (!id) return message;
  const issue = tracker.forge
    ? (await tracker.forge.read(id))?.issue
    : (await tracker.list()).issues.find((one) => one.id === id);
  return issue ? { title: issue.title, body: issue.body } : message;
}
