import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { removeTree } from "../../src/checks/clean-tree.ts";
import { reached } from "../../src/core/budget.ts";
import { declaredBy } from "../../src/core/issues/issue-lines.ts";
import type { Item } from "../../src/core/item.ts";
import { usageOf } from "../../src/core/lookup.ts";
import type { State } from "../../src/core/state.ts";
import { waitsForMachine } from "../../src/core/steps/moves.ts";
import { sumUsage } from "../../src/core/usage.ts";
import { Refusal } from "../../src/errors.ts";
import { bareGit } from "../../src/git/git.ts";
import { openJournal } from "../../src/journal/journal.ts";
import { openProject } from "../../src/open-project.ts";
import { type Paths, pathsIn } from "../../src/paths.ts";
import { secretsOf } from "../../src/profile/keys.ts";
import type { Profile } from "../../src/profile/schema.ts";
import type { Project } from "../../src/project.ts";
import { localTracker } from "../../src/tracker/local.ts";
import { parseIssue } from "../../src/tracker/markdown.ts";
import { issueFor, type PastCommit } from "../../src/trial/commits.ts";
import { copyCommit, isSolved } from "../../src/trial/judge.ts";
import { allowanceOf, trialProfile } from "../../src/trial/profile.ts";
import { type Attempt, attemptFolder, type Results } from "../../src/trial/results.ts";
import { type Supervisor, startSupervisor } from "../supervisor.ts";

/** What the attempts of a trial share. `hidden` are the user's folders that hold later history. */
export type Trial = {
  paths: Paths;
  profile: Profile;
  judge: Project;
  results: Results;
  hidden: string[];
  signal: AbortSignal;
  say(line: string): void;
};

const person = { kind: "person" } as const;
const noAnswer = "Nobody is here to answer. Decide for yourself, from the issue and the code.";

/**
 * Has a model work on a commit's issue under a supervisor of its own, whose journal lets it carry on after a kill.
 * The attempt may cost `usd` in all. If that cuts it short, it is left unjudged.
 */
export async function makeAttempt(trial: Trial, commit: PastCommit, attempt: Attempt, usd: number): Promise<void> {
  const project = await openAttempt(trial, commit, attempt, usd);
  const journal = openJournal(project.paths, () => secretsOf(trial.profile));
  if (!journal) throw new Refusal(`Another process holds ${project.paths.lock}.`);
  const { branches } = await project.mirror.fetch();
  const supervisor = await startSupervisor(project, journal, { fetched: branches });
  try {
    await work(trial, supervisor, attempt);
  } finally {
    await supervisor.stop({ closeWindows: true });
    noteCost(journal.state, attempt);
    trial.results.save();
  }

  const item = itemIn(journal.state);
  const hadItsAllowance = reached(attempt.costUsd, allowanceOf(trial.profile));
  if (reached(attempt.costUsd, usd) && !hadItsAllowance && item?.step === "code" && item.status !== "stopped") return;
  if (!item || !hasReplied(item)) {
    const [entry] = Object.values(journal.state.queue);
    throw new Refusal(`${attempt.model} could not start on it: ${item?.reason ?? entry?.text}`);
  }
  const head = item.tree?.change?.head;
  attempt.solved = head
    ? await isSolved(trial.judge, commit, { from: project.paths.mirror, head }, trial.signal)
    : false;
  trial.results.save();
  await removeCopies(project);
}

/** The attempt's remote holds the parent commit and its history alone, so its mirror and trees cannot hold more. */
async function openAttempt(trial: Trial, commit: PastCommit, attempt: Attempt, usd: number): Promise<Project> {
  const paths = pathsIn(trial.paths.profile, attemptFolder(trial.results, attempt));
  const [remote, issues] = [remoteOf(paths), join(paths.state, "issues")];
  if (!existsSync(paths.journal)) {
    rmSync(paths.state, { recursive: true, force: true });
    mkdirSync(remote, { recursive: true, mode: 0o700 });
    const git = bareGit(remote);
    const format = `--object-format=${trial.judge.mirror.objectFormat}`;
    await git.init(["--quiet", "--bare", "--initial-branch=main", format]);
    await copyCommit(git, trial.judge.paths.mirror, commit.parent, "refs/heads/main");
    const draft = await issueFor(trial.profile, commit);
    // Under the number of an issue that it says it depends on, it would wait for itself.
    await localTracker(issues).add(draft, declaredBy(parseIssue("0", `# Issue\n${draft.body}`).issue).after);
  }
  const profile = trialProfile(trial.profile, { remote, issues, model: attempt.model, usd });
  return { ...(await openProject(paths, profile)), hidden: trial.hidden, isFixed: true };
}

/** Returns once nothing can move: the work has passed its own checks, has stopped, or has run out of money. */
async function work({ results, signal, say }: Trial, supervisor: Supervisor, attempt: Attempt): Promise<void> {
  const { host } = supervisor;
  const [began, earlier] = [Date.now(), attempt.ms];
  const interrupted = once(signal, "abort");
  const said = new Set<string>();
  const resumed = itemIn(host.state);
  const wasCutOff = resumed && (!hasReplied(resumed) || providerFault(host.state, attempt.model, Infinity));
  if (wasCutOff && (resumed.status === "stopped" || resumed.status === "asking"))
    await supervisor.call("retry", { item: resumed.id }, person);

  for (;;) {
    signal.throwIfAborted();
    attempt.ms = earlier + Date.now() - began;
    if (noteCost(host.state, attempt)) results.save();
    const fault = providerFault(host.state, attempt.model, began);
    if (fault) throw new Refusal(`${attempt.model} ${fault}`);
    for (const wait of host.waits.values()) {
      if (wait.startsWith(waitsForMachine) && !said.has(wait)) say(`  ${wait}`);
      said.add(wait);
    }
    const question = Object.values(host.state.queue).find(({ type }) => type === "question");
    if (question) await supervisor.call("answer", { question: question.id, text: noAnswer }, person);
    else if (supervisor.isIdle()) return;
    else await Promise.race([supervisor.turned(), supervisor.ended, interrupted]);
  }
}

const remoteOf = ({ state }: Paths): string => join(state, "remote.git");
const itemIn = ({ items }: State): Item | undefined => Object.values(items)[0];
const hasReplied = ({ spend }: Item): boolean => sumUsage(Object.values(spend)).turns > 0;

/** A provider's fault says nothing of a model's skill, so it must not count as a failure. */
function providerFault(state: State, model: string, since: number): string | undefined {
  const outage = state.outages[model];
  if (outage?.isLong && outage.lastAt >= since) return `is failing: ${outage.error}`;
  return state.resting[model]?.reason ?? itemIn(state)?.gaveUp[model];
}

/** Returns whether the cost has changed. */
function noteCost(state: State, attempt: Attempt): boolean {
  const { usd, unpriced } = usageOf(itemIn(state));
  const hasChanged = usd !== attempt.costUsd || unpriced !== attempt.unpricedTurns;
  Object.assign(attempt, { costUsd: usd, unpricedTurns: unpriced });
  return hasChanged;
}

/** Keeps the journal, the conversation and the logs. */
async function removeCopies(project: Project): Promise<void> {
  const { paths } = project;
  for (const tree of readdirSync(paths.tree(""))) await removeTree(project, tree);
  for (const folder of [paths.mirror, remoteOf(paths), join(paths.state, "setups")])
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
