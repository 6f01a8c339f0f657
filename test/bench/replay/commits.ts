import { fields, type Git, gitIn } from "../../../src/git/git.ts";
import { limits } from "../../../src/limits.ts";
import type { Draft } from "../../../src/tracker/tracker.ts";

/** A past commit as work to do: the issue that asks for it, and the commit to start from. */
export type PastCommit = { sha: string; parent: string; issue: Draft };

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

/** Writes all that a commit changed to a file, with binary files, renames and modes. */
export const writePatch = (git: Git, { parent, sha }: PastCommit, file: string): Promise<string> =>
  git(["diff-tree", "-r", "-p", "-M", "--binary", "--full-index", `--output=${file}`, parent, sha]);
