import { excerpt } from "../excerpt.ts";
import { type CheckContext, type Outcome, skipped } from "../one-check.ts";
import type { TestResult, TestRun } from "../tests/results.ts";
import { runTests } from "../tests/run.ts";
import { listed, withOutcome, without } from "./results.ts";
import { addedTests, type Suite } from "./suite.ts";

/** The command that runs a change's own tests, and how long it took. */
export type Focus = { command: string; ms: number };

/** Quick tests run `most` times. Slower ones run `usual` times if there is time, and `least` times in any case. */
const runs = { least: 2, usual: 5, most: 10 };
const quick = 2000;

/** Runs the new tests again and again in one tree. One failure makes them red. */
export async function checkForFlakes(
  context: CheckContext,
  suite: Suite,
  focused: string,
  time: number,
): Promise<[Outcome, Focus]> {
  const began = Date.now();
  const added = addedTests(suite);
  if (added.length === 0 && focused === suite.command)
    return [skipped("no test is new"), { command: focused, ms: suite.run.ms }];
  const failedIn = (run: TestRun): TestResult[] => {
    const failed = withOutcome(run.tests, "failed");
    return without(failed, without(failed, added));
  };
  const passesIn = (run: TestRun): boolean => without(added, withOutcome(run.tests, "passed")).length === 0;

  let command = focused;
  const made = [await runTests(context, command)];
  // A command that never passes them lacks something that the whole one has, such as a variable or a build.
  while (command !== suite.command && !made.some(passesIn) && made.length < 3)
    made.push(await runTests(context, command));
  if (command !== suite.command && !made.some(passesIn)) {
    command = suite.command;
    made.splice(0, made.length, await runTests(context, command));
  }

  for (;;) {
    const [count, spent, last] = [made.length + 1, Date.now() - began, made.at(-1) as TestRun];
    const focus = { command, ms: last.ms };
    const bad = made.find((run) => !passesIn(run));
    if (bad) {
      const shown = failedIn(bad).length > 0 ? listed(failedIn(bad)) : excerpt(bad);
      const failure = `A new test passed once, and failed when \`${command}\` ran it again in the same tree. It must pass every time.\n\n${shown}`;
      return [{ result: "red", ms: spent, note: null, output: bad.output, failure }, focus];
    }
    const limit = count >= runs.usual ? quick : time;
    if (added.length === 0) return [skipped("no test is new"), focus];
    if (count >= runs.most || (count >= runs.least && spent + last.ms > limit))
      return [{ result: "green", ms: spent, note: `${count} runs`, proof: { runs: count } }, focus];
    made.push(await runTests(context, command));
    context.signal.throwIfAborted();
  }
}
