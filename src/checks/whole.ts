import { oldTestsCheck } from "../core/proof.ts";
import { suiteRunsElsewhere } from "../core/train/members.ts";
import { filesAt } from "../git/files.ts";
import { diffTree, fields } from "../git/git.ts";
import { appliesTo, havePassed, runExtraChecks } from "./extra-checks.ts";
import { readEdits } from "./guards/edits.ts";
import { type CheckContext, checkSetup, type Outcome, skipped } from "./one-check.ts";
import { editHolding, lostText, missingFrom, sortMissing } from "./proof/missing.ts";
import { whyRed } from "./proof/results.ts";
import { latestRun, type Stored, storedRun } from "./proof/store.ts";
import { baseResults, isGreen, runSuite, type Suite, testsAt } from "./proof/suite.ts";
import { commandFor } from "./tests/only.ts";

// The whole suite, and the further checks, on a commit that is to land. What has passed on its tree is not run again.

export type WholeRequest = {
  base: string;
  /** The last check to run, and the test files to run in place of the suite, in a search for a culprit. */
  upTo: string | null;
  only?: string[];
  /** Tests may vanish, since a person has approved or written a change that can cause that. */
  mayLoseTests: boolean;
};

/** For this long a base's green run is trusted. After that, the world around it may have changed. */
export const recently = 600_000;

export const setUp = "set up";

/** Gives each check that had to run. The caller stops at a red one. */
export async function* wholeChecks(context: CheckContext, request: WholeRequest): AsyncGenerator<[string, Outcome]> {
  const { project, sha } = context;
  const { test, rungs } = project.profile.checks;
  const { base, upTo } = request;
  const found = await storedRun(context, sha, test);
  const isStale = sha === base && Date.now() - (found?.at ?? 0) > recently;
  const stored = isStale ? undefined : found;

  const files = await fields(project.mirror.git([...diffTree, "--name-only", "--no-renames", "-z", base, sha]));
  const last = rungs.findIndex(({ name }) => name === upTo);
  const further = upTo === setUp || upTo === "tests" ? [] : rungs.slice(0, last + 1 || undefined);
  const applies = (check: (typeof rungs)[number]): boolean => check.name === upTo || appliesTo(files)(check);
  const needsFurther = (sha === base && further.length > 0) || !(await havePassed(context, further.filter(applies)));
  // In a search for what turns a later check red, the tests have no part.
  const needsTests = !suiteRunsElsewhere(project.profile) && upTo !== setUp && last === -1;

  if ((needsTests && !stored) || needsFurther || upTo === setUp) {
    const outcome = await checkSetup(context, null);
    if (outcome) yield [setUp, outcome];
  }
  if (needsTests) yield* tests(context, request, stored);
  if (needsFurther) yield* runExtraChecks(context, further, applies, null);
}

async function* tests(
  context: CheckContext,
  request: WholeRequest,
  stored?: Stored,
): AsyncGenerator<[string, Outcome]> {
  const { project, sha } = context;
  const { base, only, mayLoseTests } = request;
  const { test } = project.profile.checks;
  if (only) {
    if (!stored) yield ["tests", await someTests(context, only)];
    return;
  }
  const commands = { command: test, onBase: test };
  const withBase = !mayLoseTests && sha !== base;
  let suite: Suite | undefined;
  if (!stored) {
    const [outcome, made] = await runSuite(context, { sha: base, isGreen: true }, commands, { withBase });
    // Only tests that fail by themselves can show the way to a culprit.
    const { failedFiles = [] } = outcome;
    const failAlone = failedFiles.length > 0 && (await someTests(context, failedFiles)).failure;
    yield ["tests", { ...outcome, failedFiles: failAlone ? failedFiles : undefined }];
    suite = made;
  } else if (stored.tests && withBase) {
    const before = (await baseResults(context, base, commands)).tests ?? [];
    const run = { ...stored, tests: stored.tests, exitCode: 0, timedOut: false, output: "", broken: [] };
    suite = { command: test, run, before, flaky: [] };
  }
  if (!suite || !withBase) return;
  // What an edit did to a test file was judged with its item.
  const { edits } = await readEdits(project.mirror, base, sha);
  const { lost } = await sortMissing(
    context,
    missingFrom(suite).filter((one) => !editHolding(edits, one)),
    suite,
  );
  if (lost.length > 0) yield [oldTestsCheck, { result: "red", ms: 0, note: null, failure: lostText(suite, lost) }];
}

async function someTests(context: CheckContext, files: string[]): Promise<Outcome> {
  const present = await filesAt(context.project.mirror, context.sha);
  const here = files.filter((file) => present.has(file));
  if (here.length === 0) return skipped("the failing tests are not there yet");
  const { test } = context.project.profile.checks;
  const command = (await commandFor(context, latestRun(context)?.runners ?? [], here)) ?? test;
  const run = await testsAt(context, context.sha, command);
  const { ms, output } = run;
  if (isGreen(run)) return { result: "green", ms, output, note: null };
  return { result: "red", ms, output, note: null, failedFiles: files, failure: whyRed(command, run) };
}
