import { codeAt, locate } from "../../../src/briefs/locate.ts";
import { fields, type Git } from "../../../src/git/git.ts";
import { parseIssue } from "../../../src/tracker/markdown.ts";
import type { PastCommit } from "../../../src/trial/commits.ts";

/** The files that a commit's message leads to, and those that the commit changed. A new file cannot be found. */
export type Guess = { named: string[]; changed: string[] };

export async function guessFiles(git: Git, { parent, sha, issue: { title, body } }: PastCommit): Promise<Guess> {
  const likely = await locate(await codeAt(git, parent), parseIssue("1", `# ${title}\n\n${body}`).issue);
  const changed = git(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=a", parent, sha]);
  return { named: likely.map(({ path }) => path), changed: await fields(changed) };
}

export const rightFiles = ({ named, changed }: Guess): string[] => named.filter((path) => changed.includes(path));

export function summaryOfGuesses(guesses: Guess[]): string {
  const lists = guesses.filter(({ named }) => named.length > 0);
  const useful = lists.filter((guess) => rightFiles(guess).length > 0);
  const [named, right] = [lists.flatMap((guess) => guess.named), lists.flatMap(rightFiles)];
  return [
    `Of ${guesses.length} commits, ${useful.length} got a list with a changed file, ${lists.length - useful.length} a list with none, and ${guesses.length - lists.length} no list.`,
    `Of ${named.length} files named, ${right.length} were changed.`,
  ].join("\n");
}
