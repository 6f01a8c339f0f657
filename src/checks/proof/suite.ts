import { shortened } from "../../api/text.ts";
import { flakyNote } from "../../core/evidence.ts";
import { filesAt } from "../../git/files.ts";
import { jailNote } from "../../jail/report.ts";
import type { Ran } from "../../jail/run.ts";
import { type CheckContext, judgeRun, type Outcome, passed, runOnCleanTree } from "../one-check.ts";
import { commandFor } from "../tests/only.ts";
import type { TestResult, TestRun } from "../tests/results.ts";
import { runTests } from "../tests/run.ts";
import { filesOf, keyOf, whyRed, withOutcome, withoutEvenMoved } from "./results.ts";
import { latestRun, type Stored, storedRun, storeTests } from "./store.ts";

/** A green run of the tests on a change, with the results of the same command on its base. */
export type Suite = { command: string; run: TestRun & { tests: TestResult[] }; before: TestResult[]; flaky: string[] };

/** If it `isGreen`, a red change is not tried on it to see whether the base is to blame. */
export type Base = { sha: string; isGreen: boolean };

/** How often failed tests of the base are run again, alone and then with the rest. */
const mostReruns = 3;

/** Runs tests on a clean tree at a commit. If set-up fails, that is the result. */
export async function testsAt(context: CheckContext, sha: string, command: string): Promise<TestRun> {
  const setup = await runOnCleanTree(context, sha);
  const run = setup && !passed(setup) ? { ...setup, runners: [], broken: [] } : await runTests(context, command);
  context.signal.throwIfAborted();
  return run;
}

/** A runner can exit with 0 although a test has failed, and the code under test can make it. */
export const isGreen = (run: TestRun): boolean => passed(run) && withOutcome(run.tests, "failed").length === 0;

/** A command for the change, and one for the same tests on the base, unless none of them is there. */
export type TestCommands = { command: string; onBase?: string; files?: string[] };

/** Runs the tests on the change. It gives a suite if that is green and has results per test. */
export async function runSuite(
  context: CheckContext,
  base: Base,
  asked: TestCommands,
  { withBase }: { withBase: boolean },
): Promise<[Outcome, Suite?]> {
  // The base goes first, which leaves the tree with what the change's own run has built.
  const hasNoResultsPerTest = latestRun(context)?.hasResults === false;
  let before = hasNoResultsPerTest || !withBase ? undefined : await baseResults(context, base.sha, asked);
  let run = await testsAt(context, context.sha, asked.command);
  const commands = await asRun({ ...context, sha: base.sha }, asked, run, before?.tests ?? []);
  const { command, onBase } = commands;
  if (run.tests && (withBase || !isGreen(run)) && (!before || commands !== asked)) {
    before = await baseResults(context, base.sha, commands);
    // The proof goes on in the tree as the last run has left it.
    if (before.isFresh && isGreen(run)) run = await testsAt(context, context.sha, command);
  }

  const again = (sha: string): Promise<Ran> => testsAt(context, sha, sha === base.sha ? (onBase ?? "true") : command);
  if (!run.tests && !before?.tests) {
    const outcome = await judgeRun(context, command, run, again, base.isGreen ? null : base.sha);
    if (!outcome.failure) await storeTests(context, context.sha, command, run);
    return [outcome];
  }

  const { ms, output } = run;
  const known = before?.tests ?? [];
  const settled = isGreen(run) ? { run, flaky: [] } : await withoutFlakes(context, command, run, known);
  if (!settled) {
    const mayBeRed =
      !base.isGreen && !before?.isFresh && withoutEvenMoved(withOutcome(run.tests, "failed"), known).length === 0;
    const baseRed =
      (withBase && before?.isRed) || (mayBeRed && !passed(await again(base.sha)) && !passed(await again(base.sha)));
    const note = [jailNote(run), baseRed && "red on the base too"].filter(Boolean).join("; ") || null;
    const failedFiles = filesOf(withOutcome(run.tests, "failed"));
    return [{ result: "red", ms, output, note, baseRed, failedFiles, failure: whyRed(command, run) }];
  }
  const tests = settled.run.tests ?? [];
  const flaky = [...new Set([...settled.flaky, ...(before?.flaky ?? [])])];
  await storeTests(context, context.sha, command, { ...settled.run, tests });
  const note = flaky.length > 0 ? shortened(flakyNote(flaky.join(", ")), 500) : null;
  const passing = withOutcome(tests, "passed");
  const proof = {
    tests: passing.length,
    added: withBase ? addedTests({ run: { tests }, before: known }).length : 0,
    flaky,
  };
  return [
    { result: "green", ms, output, note, proof },
    { command, run: { ...settled.run, tests }, before: known, flaky },
  ];
}

/** A runner may run more files than it is given, such as the rest of a Go package. Their tests are not new. */
async function asRun(
  onBase: CheckContext,
  asked: TestCommands,
  run: TestRun,
  known: TestResult[],
): Promise<TestCommands> {
  if (!asked.files) return asked;
  const [present, covered] = [await filesAt(onBase.project.mirror, onBase.sha), [...asked.files, ...filesOf(known)]];
  const others = filesOf(run.tests ?? []).filter((file) => present.has(file) && !covered.includes(file));
  if (others.length === 0) return asked;
  const files = [...new Set([...covered, ...others])];
  return { ...asked, files, onBase: await commandFor(onBase, run.runners, files) };
}

/** The passing tests that the base lacks. */
export const addedTests = ({ run, before }: { run: { tests: TestResult[] }; before: TestResult[] }): TestResult[] =>
  withoutEvenMoved(withOutcome(run.tests, "passed"), before);

type BaseResults = Stored & { isFresh?: true; isRed?: true; flaky?: string[] };

export async function baseResults(
  context: CheckContext,
  sha: string,
  { onBase: command, files }: TestCommands,
): Promise<BaseResults> {
  if (!command) return { runners: [], ms: 0 };
  const stored = await storedRun(context, sha, command);
  if (stored) return stored;
  // A file of Rust runs with its whole crate, so its results cannot be picked out of the whole suite's.
  const canPick = files?.every((file) => !file.endsWith(".rs"));
  const whole = canPick ? await storedRun(context, sha, context.project.profile.checks.test) : undefined;
  if (whole?.tests?.every(({ file }) => file))
    return { ...whole, tests: whole.tests.filter(({ file }) => files?.includes(file as string)) };

  const first = await testsAt(context, sha, command);
  const settled = isGreen(first)
    ? { run: first, flaky: [] }
    : first.tests && (await withoutFlakes({ ...context, sha }, command, first, first.tests));
  if (!settled) return { ...first, isFresh: true, isRed: true };
  await storeTests(context, sha, command, settled.run);
  return { ...settled.run, flaky: settled.flaky, isFresh: true };
}

/**
 * Tries a red run again, unless a new test has failed. The failed tests run alone first, which is quick if they are
 * really broken. Then all must pass together, since a change can break a test by what it leaves behind for it.
 */
async function withoutFlakes(
  context: CheckContext,
  command: string,
  first: TestRun,
  known: TestResult[],
): Promise<{ run: TestRun; flaky: string[] } | undefined> {
  const flaky = new Set<string>();
  let run = first;
  for (let reruns = 0; !isGreen(run); reruns++) {
    const failed = withOutcome(run.tests, "failed");
    const mostHere = failed.length > 0 ? mostReruns : 1;
    if (reruns >= mostHere || run.limit || withoutEvenMoved(failed, known).length > 0) return;
    const isNewFault = failed.some((test) => !flaky.has(keyOf(test)));
    if (isNewFault && !(await passAlone(context, run, failed))) return;
    for (const test of failed) flaky.add(keyOf(test));
    run = await testsAt(context, context.sha, command);
  }
  return { run, flaky: flaky.size > 0 ? [...flaky] : [command] };
}

async function passAlone(context: CheckContext, { runners }: TestRun, failed: TestResult[]): Promise<boolean> {
  const command = failed.every(({ file }) => file) && (await commandFor(context, runners, filesOf(failed)));
  let left = failed;
  for (let tries = 0; command && tries < mostReruns && left.length > 0; tries++) {
    const stillFailing = new Set(
      withOutcome((await testsAt(context, context.sha, command)).tests, "failed").map(keyOf),
    );
    left = left.filter((test) => stillFailing.has(keyOf(test)));
  }
  return !command || left.length === 0;
}
