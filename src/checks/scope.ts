import { suiteRunsElsewhere } from "../core/train/members.ts";
import { readEdits } from "./guards/edits.ts";
import { languageOf } from "./guards/languages.ts";
import { isTestFile } from "./kinds.ts";
import type { CheckContext } from "./one-check.ts";
import { relatedFiles } from "./proof/related.ts";
import { filesOf } from "./proof/results.ts";
import { latestRun, storedRun } from "./proof/store.ts";
import type { TestCommands } from "./proof/suite.ts";
import { commandFor } from "./tests/only.ts";

/** A suite that takes longer is left to the train even without `test_only`, if a command for a few files can be derived. */
const slowSuite = 10_000;

/** The tests that an item runs before its review: the whole suite, those that concern it, or none. */
export async function testsFor(context: CheckContext, base: string): Promise<TestCommands | undefined> {
  const { mirror, profile } = context.project;
  const { test, test_only } = profile.checks;
  const whole = { command: test, onBase: test };
  const { ms = 0, runners = [] } = latestRun(context) ?? {};
  const fallback = suiteRunsElsewhere(profile) ? undefined : whole;
  if (!test_only && ms < slowSuite) return fallback;

  const { edits, base: filesOnBase } = await readEdits(mirror, base, context.sha);
  const isTest = isTestFile(profile);
  const known = new Set(filesOf((await storedRun(context, base, test))?.tests ?? []));
  const runs = (path: string): boolean => known.has(path) || looksRunnable(path);
  const [touched, related] = [edits.filter(({ path }) => isTest(path)), await relatedFiles(context, edits, runs)];
  // Any test may use a helper or a fixture, and a new file may be a test that its name does not give away.
  const isUnclear = touched.some(({ path, before }) => !runs(path) && (before || languageOf(path)));
  if (isUnclear && fallback) return fallback;
  if (related.length === 0) return touched.some(({ after }) => !after) ? fallback : undefined;

  const removed = touched.flatMap(({ path, after }) => (after || !runs(path) ? [] : path));
  const files = [...related.filter((path) => filesOnBase.has(path)), ...removed];
  const command = await commandFor(context, runners, related);
  return command ? { command, files, onBase: await commandFor({ ...context, sha: base }, runners, files) } : fallback;
}

/** By its name, or as a script that lies straight in a folder of tests. */
const looksRunnable = (path: string): boolean =>
  Boolean(languageOf(path)?.named.test(path)) ||
  /(^|\/)(tests?|spec)\/(?!(helpers?|utils?|common|setup|support)\.)[^/]+\.[cm]?[jt]s$/.test(path);
