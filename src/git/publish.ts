import type { Tree } from "../core/evidence.ts";
import { itemBranch } from "../core/lookup.ts";
import { messageOf, Outage } from "../errors.ts";
import { squash } from "./changes.ts";
import { line, messageAt } from "./git.ts";
import type { Mirror } from "./mirror.ts";
import { pushToOtherUrls, remoteTip, send, type Update } from "./push.ts";

const sent = (item: string, sha: string): string => `refs/published/${item}/${sha}`;

/** Whether we ever pushed a commit to an item's branch, or began to. */
export const wasSent = async ({ git }: Mirror, item: string, sha: string): Promise<boolean> =>
  (await line(git(["for-each-ref", sent(item, sha)]))) !== "";

/** Pushes a commit to an item's branch, overwriting only our own work. Returns somebody else's tip if that is in the way. */
export async function publish(mirror: Mirror, item: string, sha: string, last: string | null): Promise<string | null> {
  const ref = `refs/heads/${itemBranch(item)}`;
  const tip = await remoteTip(mirror, ref);
  if (tip && tip !== sha && tip !== last && !(await wasSent(mirror, item, tip))) return tip;
  // Recorded before the push, which may succeed even if its answer never arrives.
  await mirror.git(["update-ref", sent(item, sha), sha]);
  const update = { ref, from: tip, to: sha };
  try {
    if (tip !== sha) await send(mirror, [update]);
  } catch (error) {
    const now = await remoteTip(mirror, ref);
    if (now === tip || !now) throw error;
    if (now !== sha) return now;
  }
  await pushToOtherUrls(mirror, update);
  return null;
}

/** A branch's tip as last fetched, and the work that it holds beyond the base. */
export async function publishedWork(
  mirror: Mirror,
  branch: string,
  tip: string,
): Promise<{ sha: string | null; tree: Tree | null }> {
  const { git } = mirror;
  const sha = await git.revparse(["--quiet", "--verify", `refs/remotes/origin/${branch}`], { okay: [1] });
  const base = sha && (await line(git(["merge-base", sha, tip], { okay: [1] })));
  const change = base && (await squash(mirror, base, sha, await messageAt(git, sha)));
  return { sha: sha || null, tree: change ? { base, work: change.head, change } : null };
}

/** Removes the branch of work that has landed. One that somebody has pushed to, or that the remote protects, stays. */
export async function unpublish(mirror: Mirror, item: string, last: string): Promise<Update> {
  const update = { ref: `refs/heads/${itemBranch(item)}`, from: last, to: "" };
  await send(mirror, [update]).catch((error: unknown) => {
    if (error instanceof Outage || !messageOf(error).includes("rejected")) throw error;
  });
  return update;
}
