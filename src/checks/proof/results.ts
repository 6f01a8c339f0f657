import { stripVTControlCharacters } from "node:util";
import { plural, shortened } from "../../api/text.ts";
import { paragraphs } from "../../briefs/prompts.ts";
import { capped } from "../../limits.ts";
import { excerpt } from "../excerpt.ts";
import type { TestResult, TestRun } from "../tests/results.ts";

// Questions about lists of test results. A name may be in a list more than once.

export const keyOf = ({ file, name }: TestResult): string => (file ? `${file}: ${name}` : name);

export const withOutcome = (tests: TestResult[] | undefined, wanted: TestResult["outcome"]): TestResult[] =>
  tests?.filter(({ outcome }) => outcome === wanted) ?? [];

/** The tests that `others` has no match for. Each of the others matches one test at most. */
export function without(tests: TestResult[], others: TestResult[], key = keyOf): TestResult[] {
  const left = Map.groupBy(others, key);
  return tests.filter((test) => !left.get(key(test))?.pop());
}

/** As `without`, but a test is also matched by one of its name in another file. */
export const withoutEvenMoved = (tests: TestResult[], others: TestResult[]): TestResult[] =>
  without(without(tests, others), without(others, tests), ({ name }) => name);

export const filesOf = (tests: TestResult[]): string[] => [...new Set(tests.flatMap(({ file }) => file ?? []))];

/** The words by which a test's source would name it: its own title, or the function that holds it. */
export function titlesOf({ name }: TestResult): string[] {
  const own = name.split(" > ").at(-1) as string;
  return [...new Set([own, own.split("::").at(-1) as string, ...(name.match(/\b(?:Test|test_)\w+/g) ?? []).slice(-1)])];
}

const most = { tests: 100, characters: 9000 };

/** A line for each test, with as much of its message as leaves room for the others. */
export function listed(tests: TestResult[]): string {
  const shown = tests.slice(0, most.tests);
  const room = Math.floor(most.characters / shown.length);
  const lines = shown.map((test) => {
    const name = shortened(keyOf(test), 200);
    const message = shortened(stripVTControlCharacters(test.message ?? "").trim(), Math.max(room - name.length, 40));
    return [`- ${name}`, ...(message ? message.split("\n").map((line) => `    ${line}`) : [])].join("\n");
  });
  return [...lines, ...(tests.length > most.tests ? [`… and ${tests.length - most.tests} more`] : [])].join("\n");
}

/** Why a run of tests is red, for the coder. */
export function whyRed(command: string, run: TestRun): string {
  const failed = withOutcome(run.tests, "failed");
  if (failed.length === 0 || run.timedOut || run.limit) return `\`${command}\` failed:\n\n${excerpt(run)}`;
  const broken = run.broken.map((message) => capped(message, 1000)).slice(0, 3);
  return paragraphs(`\`${command}\` failed in ${plural(failed.length, "test")}:`, listed(failed), ...broken);
}
