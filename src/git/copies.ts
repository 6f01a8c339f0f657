import { oneSpaced } from "../core/issues/titles.ts";
import { scratchCommit } from "./commits.ts";
import { diffTree, fields, line, messageAt } from "./git.ts";
import type { Mirror } from "./mirror.ts";

/** How many of the first commits that touch a change's files are tried, beside the latest. */
const mostTried = 10;
/** More paths than this might not fit in a command. */
const mostPaths = 200;

type Candidate = { id: string; tree: string; message: string };

/**
 * Gives the function that finds the commit under some tips that holds another's change, as after a squash, a rebase or
 * a cherry-pick. Ask about the newest first: a squash shows only the last of several edits to one line.
 */
export function copyFinder(
  mirror: Mirror,
  tips: string[],
  formerBase?: string,
): (sha: string, searched: string[]) => Promise<string | undefined> {
  const { git } = mirror;
  const found = new Map<string, string>();

  const addsNothing = async (ours: string, theirs: string, tree: string): Promise<boolean> =>
    (await line(git(["merge-tree", "--write-tree", "--allow-unrelated-histories", ours, theirs], { okay: [1] }))) ===
    tree;

  /** Notes each commit of a branch as found, if a candidate holds that whole branch. */
  async function tryWhole({ id, tree }: Candidate, head: string): Promise<void> {
    if (!(await addsNothing(id, head, tree))) return;
    for (const sha of (await line(git(["rev-list", head, `^${id}`]))).split("\n")) found.set(sha, id);
  }

  return async (sha, searched) => {
    if (found.has(sha)) return found.get(sha);
    if ((await line(git(["rev-list", "--max-count=1", sha, "--not", ...tips]))) === "") return sha;
    const candidates = await touchingItsFiles(mirror, sha, tips, searched);
    if (candidates.length === 0) return undefined;
    // Git and the forges put the messages into a squash, and a rebase keeps them, whatever conflicts it had.
    const message = oneSpaced(await messageAt(git, sha));
    const quoting = candidates.find(
      (other) => /Issue: #\d/.test(message) && oneSpaced(other.message).includes(message),
    );
    if (quoting) return quoting.id;
    // A person may have changed its lines again on the base, before the squash.
    const wasOnBase = formerBase && formerBase !== sha && (await mirror.contains(formerBase, sha).catch(() => false));
    for (const candidate of new Set([...candidates.slice(0, mostTried), ...candidates.slice(-1)])) {
      for (const head of wasOnBase ? [sha, formerBase] : [sha]) if (!found.has(sha)) await tryWhole(candidate, head);
      if (found.has(sha)) return found.get(sha);
      // With its parent as the merge base, only the commit's own change counts.
      const standIn = await scratchCommit(mirror, candidate.tree, [`${sha}^`], "base");
      if (await addsNothing(standIn, sha, candidate.tree)) return candidate.id;
    }
    return undefined;
  };
}

/** The commits under some tips that came after or beside one and touch its files, oldest first. */
async function touchingItsFiles(
  { git }: Mirror,
  sha: string,
  tips: string[],
  searched: string[],
): Promise<Candidate[]> {
  const files = await fields(git([...diffTree, "--name-only", "-z", `${sha}^`, sha]));
  const paths = files.slice(0, mostPaths).map((file) => `:(top,literal)${file}`);
  const range = [...tips, "--not", sha, ...searched];
  const rows = await fields(git(["log", "-z", "--reverse", "--format=%H %T %B", ...range, "--", ...paths]));
  return rows.map((row) => {
    const [id = "", tree = ""] = row.split(" ", 2);
    return { id, tree, message: row.slice(id.length + tree.length + 2) };
  });
}
