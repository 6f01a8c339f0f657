import { shortened } from "../../api/text.ts";
import { overlay } from "../../git/overlay.ts";
import { inTree } from "../../git/trees.ts";
import type { Edit } from "../guards/edits.ts";
import { isTestFile } from "../kinds.ts";
import { type CheckContext, type Outcome, skipped } from "../one-check.ts";
import type { TestRun } from "../tests/results.ts";
import { runTests } from "../tests/run.ts";
import { changedFunctions, emptied } from "./functions.ts";
import { keyOf, withOutcome } from "./results.ts";
import type { Focus } from "./steady.ts";
import { type Suite, testsAt } from "./suite.ts";

const mostFunctions = 8;

type Finding = "noticed" | "missed" | "untried";

/** `related` runs the related tests. `focus` may run only some of them, and is tried first. */
type Trying = { edits: Edit[]; focus: Focus; related: string; time: number; isExcused: boolean };

/** Empties each changed function in turn, to see whether the related tests notice. */
export async function checkEmptiedFunctions(
  context: CheckContext,
  suite: Suite,
  { edits, focus, related, time, isExcused }: Trying,
): Promise<Outcome> {
  const began = Date.now();
  const isTest = isTestFile(context.project.profile);
  const functions = (await Promise.all(edits.filter(({ path }) => !isTest(path)).map(changedFunctions))).flat();
  if (functions.length === 0) return skipped("no function changes");
  const textOf = (path: string): string => edits.find((edit) => edit.path === path)?.after?.text as string;

  const found: Record<Finding, string[]> = { noticed: [], missed: [], untried: [] };
  for (const [index, one] of functions.entries()) {
    const hasTime = index === 0 || (index < mostFunctions && Date.now() - began + focus.ms <= time);
    if (!hasTime) {
      found.untried.push(one.name);
      continue;
    }
    await write(context, one.path, emptied(textOf(one.path), [one]));
    let run = await runTests(context, focus.command, { timeout: 3 * focus.ms + 10_000 });
    if (related !== focus.command && findingOf(run, suite) === "missed")
      run = await runTests(context, related, { timeout: 3 * suite.run.ms + 10_000 });
    await write(context, one.path, textOf(one.path));
    found[findingOf(run, suite)].push(one.name);
  }

  const proof = {
    noticed: found.noticed.length,
    missed: found.missed,
    untried: found.untried.slice(0, 50),
    functions: functions.length,
  };
  const note = [
    found.missed.length > 0 && `the tests still pass with these emptied: ${found.missed.join(", ")}`,
    found.untried.length > 0 && `not tried, for want of time or because it does not build: ${found.untried.join(", ")}`,
  ].filter(Boolean);
  const outcome = { ms: Date.now() - began, note: shortened(note.join("; "), 1500) || null, proof };
  if (found.noticed.length > 0) return { ...outcome, result: "green" };
  if (isExcused || found.missed.length === 0) return { ...outcome, result: "skipped" };

  // Before the coder is blamed, all are emptied at once, for the whole command on a tree that is set up afresh.
  const byPath = Map.groupBy(functions, ({ path }) => path);
  const written = Object.fromEntries([...byPath].map(([path, some]) => [path, emptied(textOf(path), some)]));
  const sha = await overlay(context.project.mirror, context.sha, context.sha, [], written);
  const run = await testsAt(context, sha, suite.command);
  if (findingOf(run, suite) !== "missed") return { ...outcome, result: "skipped" };
  const names = functions.slice(0, 50).map(({ name }) => `- ${name}`);
  const failure = `The tests still pass when the bodies of these functions are emptied, so they prove nothing about them. Test what the functions do.\n\n${names.join("\n")}`;
  return { ...outcome, result: "red", ms: Date.now() - began, output: run.output, failure };
}

function findingOf(run: TestRun, { flaky }: Suite): Finding {
  const failed = withOutcome(run.tests, "failed").filter((test) => !flaky.includes(keyOf(test)));
  // In a language with no compiler, a test file that now fails to load must call the function while it loads.
  const isCompiled = run.runners.some((runner) => /^(go|cargo)/.test(runner));
  const crashed = !isCompiled && run.broken.some((message) => !/SyntaxError|IndentationError|TS\d{4}/.test(message));
  if (run.timedOut || failed.length > 0 || crashed) return "noticed";
  return run.broken.length === 0 && withOutcome(run.tests, "passed").length > 0 ? "missed" : "untried";
}

/** Python would take a compiled file for fresh if the source has the same size in the same second. */
const write = ({ project, tree }: CheckContext, path: string, input: string): Promise<string> =>
  inTree(project, tree, 'cat > "./$1"; rm -rf "$(dirname "./$1")/__pycache__"', { args: [path], input });
