import { plural } from "../../api/text.ts";
import { fileAt } from "../../git/files.ts";
import type { Edit } from "../guards/edits.ts";
import type { CheckContext } from "../one-check.ts";
import type { TestResult } from "../tests/results.ts";
import { keyOf, listed, titlesOf, withOutcome, withoutEvenMoved } from "./results.ts";
import { addedTests, type Suite } from "./suite.ts";

// Tests that passed on the base, and that a green run of the change has no pass for.

export function missingFrom({ before, run }: Suite): TestResult[] {
  // A test that has gained subtests has a result of its own only if it fails.
  const hasSubtests = ({ file, name }: TestResult): boolean =>
    run.tests.some((test) => test.file === file && test.name.startsWith(`${name} > `));
  return withoutEvenMoved(withOutcome(before, "passed"), withOutcome(run.tests, "passed")).filter(
    (test) => !hasSubtests(test),
  );
}

/** The edit to the file that a test was written in, if there is one. */
export const editHolding = (edits: Edit[], test: TestResult): Edit | undefined =>
  edits.find(({ path, before }) =>
    test.file ? path === test.file : titlesOf(test).some((title) => before?.text.includes(title)),
  );

/** Tests that are made from data can rightly go, or change their names, though their file is untouched. */
export async function sortMissing(
  { project: { mirror }, sha }: CheckContext,
  missing: TestResult[],
  suite: Suite,
): Promise<Record<"lost" | "generated", TestResult[]>> {
  const sorted = { lost: [] as TestResult[], generated: [] as TestResult[] };
  const skipped = new Set(withOutcome(suite.run.tests, "skipped").map(keyOf));
  for (const [file, tests] of Map.groupBy(missing, ({ file }) => file)) {
    const text = file ? await fileAt(mirror, sha, file) : undefined;
    const isRun = suite.run.tests.some((test) => test.file === file);
    const isGenerated = (test: TestResult): boolean =>
      text !== undefined && isRun && !skipped.has(keyOf(test)) && !text.includes(titlesOf(test)[0] as string);
    const replacements = addedTests(suite).filter((test) => test.file === file);
    sorted.lost.push(...tests.filter((test) => !isGenerated(test)));
    sorted.generated.push(...tests.filter(isGenerated).slice(replacements.length));
  }
  return sorted;
}

export const lostText = ({ command }: Suite, lost: TestResult[]): string =>
  `\`${command}\` exits with 0, but ${plural(lost.length, "test")} that passed on the base did not run or were skipped:\n\n${listed(lost)}`;
