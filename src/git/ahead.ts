import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import type { Paths } from "../paths.ts";
import type { Profile } from "../profile/schema.ts";
import { fetchRefs, type Git, line } from "./git.ts";
import { openRepository, type Repository } from "./repository.ts";

const patience = 2000;

/** How many commits the base has over the default branch, and lacks. After a squash, the same files count as none ahead. */
export async function distance(git: Git, tip: string, other: string): Promise<{ ahead: number; behind: number }> {
  if (tip === other) return { ahead: 0, behind: 0 };
  const counts = await line(git(["rev-list", "--left-right", "--count", `${tip}...${other}`]));
  const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
  const trees = ahead > 0 ? (await git.revparse([`${tip}^{tree}`, `${other}^{tree}`])).split("\n") : [];
  return { ahead: trees[0] === trees[1] ? 0 : ahead, behind };
}

/** Asks the remote how far the base is ahead now, unless that is slow. It moves no ref, so a supervisor may be running. */
export async function aheadNow(
  { paths, profile }: { paths: Paths; profile: Profile },
  defaultBranch: string,
  opened?: Repository,
): Promise<number | undefined> {
  if (!existsSync(join(paths.mirror, "objects"))) return undefined;
  const signal = AbortSignal.timeout(patience);
  try {
    const { git, remote } = opened ?? (await openRepository(paths.mirror, profile));
    const ref = `refs/heads/${defaultBranch}`;
    const [sha] = (await git.listRemote(["--", remote.fetchUrl, ref], { signal })).split("\t");
    if (!sha) return undefined;
    if (!(await git.revparse(["--quiet", "--verify", `${sha}^{commit}`], { okay: [1] })))
      await fetchRefs(git, remote.fetchUrl, [ref], { signal });
    return (await distance(git, "HEAD", sha)).ahead;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
