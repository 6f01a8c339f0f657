// `npm run bench:replay -- <path>` replays a repository's last commits as issues. It exits with 1 if any is refused.
import { resolve } from "node:path";
import { program } from "commander";
import { harmless, oneLine, seconds, shortened } from "../../../src/api/text.ts";
import { aCount } from "../../../src/cli/numbers.ts";
import { messageOf } from "../../../src/errors.ts";
import { readText } from "../../../src/files.ts";
import { gitIn, line } from "../../../src/git/git.ts";
import { lastCommits, type PastCommit } from "../../../src/trial/commits.ts";
import { median } from "../support/measure.ts";
import { type Guess, guessFiles, rightFiles, summaryOfGuesses } from "./likely.ts";
import { type Replayed, replay } from "./replay.ts";

// npm runs a script in the package's folder.
const typedPath = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

program
  .name("npm run bench:replay --")
  .argument("<path>", "a git repository, which is only read", typedPath)
  .option("--last <count>", "how many commits to replay", aCount, 10)
  .option("--profile <file>", "a profile whose [checks] and [jail] to use, in place of what `init` writes", typedPath)
  .option("--likely", "only compare the likely files of each brief with those that the commit changed")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .action(main);
await program.parseAsync().catch((error: unknown) => {
  console.error(messageOf(error));
  // Exiting here would cut short the clean-up after a Ctrl-C.
  process.exitCode = 2;
});

type Options = { last: number; profile?: string; likely?: boolean };

async function main(path: string, { last, profile, likely }: Options): Promise<void> {
  const repository = await line(gitIn(path)(["rev-parse", "--path-format=absolute", "--git-common-dir"]));
  const commits = await lastCommits(path, last);
  if (commits.length === 0) throw new Error(`${path} has no commit to replay. The first is only a starting point.`);
  if (likely) return compareFiles(repository, commits);
  const results: Replayed[] = [];
  for await (const result of replay(repository, commits, profile && readText(profile))) {
    const { commit, outcome, why, ms, checksMs } = result;
    const times = ms ? `${seconds(ms)}, checks ${seconds(checksMs)}` : "";
    console.log(
      commit.sha.slice(0, 8),
      outcome.padEnd(8),
      times.padEnd(20),
      shortened(oneLine(commit.issue.title), 70),
    );
    if (why) console.log(harmless(shortened(why, 1500)).replaceAll(/^/gm, "    "));
    results.push(result);
  }
  console.log(`\n${summary(results)}`);
  if (results.some(({ outcome }) => outcome === "refused")) process.exitCode = 1;
}

/** It starts no agent and runs no check. */
async function compareFiles(repository: string, commits: PastCommit[]): Promise<void> {
  const guesses: Guess[] = [];
  for (const commit of commits) {
    const guess = await guessFiles(gitIn(repository), commit);
    const score = guess.named.length > 0 ? `${rightFiles(guess).length} of ${guess.named.length}` : "no list";
    console.log(commit.sha.slice(0, 8), score.padEnd(8), shortened(oneLine(commit.issue.title), 70));
    guesses.push(guess);
  }
  console.log(`\n${summaryOfGuesses(guesses)}`);
}

function summary(results: Replayed[]): string {
  const counts = ["landed", "held", "refused", "base red"].map(
    (outcome) => `${results.filter((result) => result.outcome === outcome).length} ${outcome}`,
  );
  const { bareMs } = results[0];
  // The first also pays for the mirror, the workers' start and a cold set-up.
  const warm = results.slice(1).filter(({ ms }) => ms);
  const lines = [`${counts.join(", ")}. The tests alone take ${seconds(bareMs)}.`];
  if (warm.length > 0) {
    const [whole, added] = [warm.map(({ ms }) => ms), warm.map(({ ms, checksMs }) => ms - checksMs)].map(median);
    lines.push(
      `After the first, the median item takes ${seconds(whole)}, or ${(whole / bareMs).toFixed(1)}× the tests alone.`,
      `It adds ${seconds(added)} to its own check runs; the target is under 5s.`,
      `Its longest effects: ${longestEffects(warm)}.`,
    );
  }
  // Less than this is only the look for tests and functions to try.
  const proofs = results.flatMap(({ proofMs }) => (proofMs > 200 ? proofMs : []));
  if (proofs.length > 0)
    lines.push(
      `Steadiness, emptied functions and old tests had work in ${proofs.length}, and took ${seconds(median(proofs))} at the median.`,
    );
  return lines.join("\n");
}

function longestEffects(results: Replayed[]): string {
  const kinds = new Set(results.flatMap(({ effectsMs }) => Object.keys(effectsMs)));
  return [...kinds]
    .map((kind) => ({ kind, ms: median(results.map(({ effectsMs }) => effectsMs[kind] ?? 0)) }))
    .sort((a, b) => b.ms - a.ms)
    .slice(0, 5)
    .map(({ kind, ms }) => `${kind} ${seconds(ms)}`)
    .join(", ");
}
