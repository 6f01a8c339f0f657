import { join } from "node:path";
import { dollars, oneLine, plural, seconds, shortened } from "../../src/api/text.ts";
import { reached } from "../../src/core/budget.ts";
import { costText } from "../../src/core/usage.ts";
import { modelCalled, splitLevel, withLevel } from "../../src/core/workers/named-model.ts";
import { Mistake, messageOf, Outage, Refusal } from "../../src/errors.ts";
import { readConfig } from "../../src/git/config.ts";
import { findRemote } from "../../src/git/remote.ts";
import { proveJail } from "../../src/jail/prove.ts";
import { tryLock } from "../../src/journal/lock.ts";
import { openProject } from "../../src/open-project.ts";
import { type Paths, pathsIn } from "../../src/paths.ts";
import { loadProfile } from "../../src/profile/load.ts";
import type { Profile } from "../../src/profile/schema.ts";
import { model as modelName } from "../../src/profile/values.ts";
import { type PastCommit, searched, testedCommits } from "../../src/trial/commits.ts";
import { removeJudgesTree, whyUnfit } from "../../src/trial/judge.ts";
import { allowanceOf, trialProfile } from "../../src/trial/profile.ts";
import { type Ranking, rankingOf } from "../../src/trial/ranking.ts";
import { type Attempt, attemptFolder, openResults, resultsFolder, sumOf } from "../../src/trial/results.ts";
import { checkModels } from "../agents/agents.ts";
import { lookUp } from "../agents/model-names.ts";
import { sessionFor } from "../tmux/session.ts";
import { makeAttempt, type Trial } from "./attempt.ts";

export type Options = { last: number; models?: string[]; cap?: number; apply?: boolean };

export type Report = Ranking & {
  commits: { sha: string; title: string; skipped: string | null }[];
  attempts: Attempt[];
  capUsd: number;
  spentUsd: number;
};

/** Tries models on past commits, apart from any supervisor. Without `apply`, it only shows what it would do. */
export async function trial(paths: Paths, options: Options, say: Trial["say"]): Promise<Report> {
  const profile = loadProfile(paths.profile);
  const models = modelsToTry(profile, options.models);
  const capUsd = options.cap ?? profile.budget.daily_usd;
  if (profile.jail.kind === "off")
    throw new Refusal('A trial needs the jail to hide the real commits from the coder, and jail.kind is "off".');
  const found = await testedCommits(profile, options.last);
  if (found.length === 0)
    throw new Refusal(
      `None of the last ${searched} commits changed both source and tests. Is checks.test_files right?`,
    );

  const folder = resultsFolder(paths, profile);
  const unlock = tryLock(join(folder, "lock"));
  if (!unlock) throw new Refusal("Another trial of this project is running.");
  const interruption = new AbortController();
  for (const sent of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(sent, () => interruption.abort());
  const run = await openTrial({ paths, profile, say, signal: interruption.signal }, folder, models);
  try {
    const commits = await sortOut(run, found);
    const fit = found.filter((_, index) => !commits[index]?.skipped);
    const attempts = fit.flatMap(({ sha }) => models.map((model) => attemptAt(run, sha, model)));
    say(planText(profile, models, attempts, capUsd));
    if (options.apply) await makeAttempts(run, fit, attempts, capUsd);
    return { commits, attempts, capUsd, spentUsd: sumOf(attempts, "costUsd"), ...rankingOf(models, attempts) };
  } catch (error) {
    if (!run.signal.aborted && !(error instanceof Refusal)) throw error;
    const cause = run.signal.aborted ? "Interrupted." : messageOf(error);
    throw new Refusal(`${cause}\nThe results so far are kept, and the same command carries on.`);
  } finally {
    await removeJudgesTree(run.judge);
    unlock();
  }
}

function modelsToTry(profile: Profile, names = [...(profile.roles.coder ?? []), ...profile.run.escalate]): string[] {
  const models = names.map((name) => {
    const model = modelName.safeParse(name).success ? withLevel(...splitLevel(name)) : modelCalled(profile, name);
    if (model) return model;
    throw new Mistake(`--models: expected "<provider>/<model>", a tier or a model of the profile, but found "${name}"`);
  });
  if (models.length === 0) throw new Mistake("Name the models to try, as in --models big,small.");
  return [...new Set(models)];
}

async function openTrial(
  given: Pick<Trial, "paths" | "profile" | "say" | "signal">,
  folder: string,
  models: string[],
): Promise<Trial> {
  const { paths, profile } = given;
  const own = pathsIn(paths.profile, join(folder, "judge"));
  // The judge only ever fetches from the checkout.
  const setting = { remote: profile.repository, issues: own.state, usd: 0 };
  for (const model of models) await checkModels({ paths: own, profile: trialProfile(profile, { ...setting, model }) });
  const judge = await openProject(own, trialProfile(profile, { ...setting, model: "" }));
  await proveJail(judge);
  await judge.mirror.fetch();
  const { url, fetchUrl, copies } = await findRemote(profile, profile.repository, await readConfig(profile.root));
  const hidden = [paths.state, ...[url, fetchUrl, ...copies].map((address) => address.replace(/^file:\/\//, ""))];
  return { ...given, judge, hidden, results: openResults(folder) };
}

/** Runs each commit's tests before and after it, which costs no money, and says which commits are skipped. */
async function sortOut({ judge, results, signal, say }: Trial, found: PastCommit[]): Promise<Report["commits"]> {
  say(`Running the tests before and after ${plural(found.length, "commit")} that changed both source and tests.`);
  const commits: Report["commits"] = [];
  for (const commit of found) {
    const { sha, issue } = commit;
    let skipped: string | null;
    try {
      skipped = sha in results.unfit ? (results.unfit[sha] ?? null) : await whyUnfit(judge, commit, signal);
      results.unfit[sha] = skipped;
      results.save();
    } catch (error) {
      if (!(error instanceof Refusal) || error instanceof Outage) throw error;
      // A broken set-up may be mended, so this is not remembered.
      skipped = error.message;
    }
    say(`  ${nameOf(commit)}${skipped ? `\n    skipped: ${skipped.replaceAll("\n", "\n    ")}` : ""}`);
    commits.push({ sha, title: issue.title, skipped });
  }
  return commits;
}

function attemptAt({ results }: Trial, sha: string, model: string): Attempt {
  const known = results.attempts.find((attempt) => attempt.sha === sha && attempt.model === model);
  return known ?? { sha, model, solved: null, costUsd: 0, unpricedTurns: 0, ms: 0 };
}

function planText(profile: Profile, models: string[], attempts: Attempt[], capUsd: number): string {
  const left = attempts.filter(({ solved }) => solved === null).length;
  const priced = models.map((model) => {
    const found = lookUp(profile, model);
    const unpriced = `no known price, so only its ${profile.budget.unpriced_turns} turns an attempt bound it`;
    return `  ${model}: ${(found.kind === "known" && found.price) || unpriced}`;
  });
  return [
    `\n${plural(left, "attempt")} to make of ${attempts.length}, at up to ${dollars(allowanceOf(profile))} each, by:`,
    ...priced,
    `The cap is ${dollars(capUsd)}, of which ${dollars(sumOf(attempts, "costUsd"))} is spent.\n`,
  ].join("\n");
}

/** Commit by commit, so that whatever the cap leaves undone, the models can be compared on the rest. */
async function makeAttempts(run: Trial, commits: PastCommit[], attempts: Attempt[], capUsd: number): Promise<void> {
  const { results, say } = run;
  const [next] = attempts.filter(({ solved }) => solved === null);
  // A killed trial leaves its worker running. Unless that attempt goes on now, it must not spend beside the others.
  for (const other of results.attempts.filter((attempt) => attempt.solved === null && attempt !== next))
    await sessionFor(pathsIn(run.paths.profile, attemptFolder(results, other)), run.judge.profile).close(() => true);

  for (const [index, attempt] of attempts.entries()) {
    if (attempt.solved !== null) continue;
    const commit = commits.find(({ sha }) => sha === attempt.sha) as PastCommit;
    const usd = capUsd - sumOf(attempts, "costUsd") + attempt.costUsd;
    if (!reached(0, usd)) {
      say(`[${index + 1}/${attempts.length}] ${attempt.model} on ${nameOf(commit)}`);
      if (!results.attempts.includes(attempt)) results.attempts.push(attempt);
      results.save();
      await makeAttempt(run, commit, attempt, usd);
    }
    if (attempt.solved === null) return say(`The cap of ${dollars(capUsd)} is reached. A higher --cap carries on.\n`);
    const total = `${dollars(sumOf(attempts, "costUsd"))} so far`;
    say(`  ${attempt.solved ? "solved" : "not solved"}, for ${costText(attempt)} in ${seconds(attempt.ms)}; ${total}`);
  }
  say(`\nThe conversations are in ${results.folder}\n`);
}

const nameOf = ({ sha, issue }: PastCommit): string => `${sha.slice(0, 10)} ${shortened(oneLine(issue.title), 70)}`;
