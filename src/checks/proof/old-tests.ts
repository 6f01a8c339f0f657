import { posix } from "node:path";
import { shortened } from "../../api/text.ts";
import type { Hold } from "../../core/evidence.ts";
import type { Issue } from "../../core/issue.ts";
import { type Case, casesIn } from "../guards/cases.ts";
import { type Edit, holdOn } from "../guards/edits.ts";
import { languageOf } from "../guards/languages.ts";
import type { CheckContext, Outcome } from "../one-check.ts";
import type { TestResult } from "../tests/results.ts";
import { runAsOnBase } from "./as-on-base.ts";
import { editHolding, lostText, missingFrom, sortMissing } from "./missing.ts";
import { keyOf, listed, titlesOf, withOutcome, without } from "./results.ts";
import { addedTests, type Suite } from "./suite.ts";

// Every test that passed on the base has to pass on the change, both as it now is and as it was.

type Judging = { suite: Suite; base: string; edits: Edit[]; issue: Issue; weakened: Hold[]; isApproved: boolean };

export async function oldTests(context: CheckContext, judging: Judging): Promise<Outcome> {
  const began = Date.now();
  const { suite, edits, issue, weakened, isApproved } = judging;
  const before = withOutcome(suite.before, "passed");
  const editOf = (test: TestResult): Edit | undefined => editHolding(edits, test);
  const missing = missingFrom(suite);
  const unexplained = missing.filter((test) => !editOf(test));
  const { lost, generated } = await sortMissing(context, unexplained, suite);
  if (lost.length > 0 && !isApproved) return { result: "red", ms: 0, note: null, failure: lostText(suite, lost) };

  const removed = removedFrom(missing.filter(editOf), editOf, judging);
  const holds = [...Map.groupBy(removed, (test) => editOf(test) as Edit)].map(([edit, tests]) => {
    const isSkipped = without(tests, withOutcome(suite.run.tests, "skipped")).length < tests.length;
    return holdOn(
      edit,
      `${isSkipped ? "skips" : "deletes"} ${named(tests)}${isSkipped ? "" : ", or moves it out of the runner's sight"}`,
    );
  });
  if (generated.length > 0) holds.push(unseen(generated, "the change makes it lose"));

  const old = await runAsOnBase(context, judging);
  const broken = without(old?.failed ?? [], removed);
  const isAskedFor = (test: TestResult): boolean => {
    const file = editOf(test)?.path ?? test.file;
    return names(issue, test, file) && !weakened.some((hold) => hold.file === file && hold.test !== "deleted");
  };
  const changed = [
    ...Map.groupBy(
      broken.filter((test) => !isAskedFor(test)),
      (test) => editOf(test) ?? old?.edit,
    ),
  ].map(([edit, tests]): Hold => {
    const { file, why, lines } = holdOn(edit as Edit, `as it was on the base, ${named(tests)} fails`);
    return { file, why, lines: [...lines, "", ...listed(tests.slice(0, 3)).split("\n").slice(0, 20)] };
  });
  if (lost.length > 0) changed.push(unseen(lost, "with the approved files, the run loses"));

  // A test file that this command does not run has no results, so what its text shows still holds the change.
  const unrun = weakened.filter(
    ({ file }) =>
      !isJudgedByResults(
        edits.find(({ path }) => path === file),
        before,
      ),
  );
  const told = [
    broken.length > 0 && `behaviour has changed: as it was on the base, ${named(broken)} fails`,
    ...weakened.filter(({ test }) => test === "stripped").map(({ file, why }) => `${file} ${why}`),
  ];
  const note = shortened(told.filter(Boolean).join("; "), 1000) || null;
  return { result: "green", ms: Date.now() - began, note, output: old?.output, holds: [...holds, ...unrun], changed };
}

const named = ([first, ...rest]: TestResult[]): string =>
  `the test "${shortened(first?.name ?? "", 100)}"${rest.length > 0 ? ` and ${rest.length} more` : ""}`;

const unseen = (tests: TestResult[], why: string): Hold => ({
  file: tests[0]?.file ?? "the tests",
  why: `${why} ${named(tests)}`,
  lines: tests.slice(0, 20).map((test) => `-${shortened(keyOf(test), 200)}`),
});

/** Of the tests that are gone from edited files, those that no new test is a renaming of. */
function removedFrom(
  gone: TestResult[],
  editOf: (test: TestResult) => Edit | undefined,
  { suite, edits }: Judging,
): TestResult[] {
  const skipped = new Set(withOutcome(suite.run.tests, "skipped").map(({ name }) => name));
  const passing = new Set(withOutcome(suite.run.tests, "passed").flatMap(titlesOf));
  const written = edits
    .flatMap(({ path, after }) => (after && gone.length > 0 ? casesIn(path, after.text) : []))
    .filter(({ name }) => passing.has(name));
  const assertions = new Set(written.flatMap((one) => one.assertions));
  const newTitles = new Set(addedTests(suite).flatMap(titlesOf));
  const oldCases = new Map(
    [...new Set(gone.map(editOf))].map((edit) => [edit, casesIn(edit?.path ?? "", edit?.before?.text ?? "")]),
  );
  let spare = addedTests(suite).length;
  return gone.filter((test) => {
    const old = oldCases.get(editOf(test))?.find(({ name }) => titlesOf(test).includes(name));
    const livesOn =
      !old?.assertions.length ||
      newTitles.has(old.name) ||
      old.assertions.some((one) => assertions.has(one)) ||
      isRewritten(old, written);
    return skipped.has(test.name) || !livesOn || spare-- <= 0;
  });
}

/** Whether some test now has nearly all the words that an old one had. */
const isRewritten = (old: Case, written: Case[]): boolean =>
  written.some(
    ({ whole, words }) => !whole && old.words.filter((word) => words.includes(word)).length >= 0.85 * old.words.length,
  );

function names({ title, body, files }: Issue, test: TestResult, file?: string | null): boolean {
  const text = [title, body, ...files].join("\n");
  const isMentioned = (name: string): boolean =>
    new RegExp(`(?<![\\w.-])${name.replaceAll(/[^\w\s]/g, "\\$&")}(?![\\w-]|\\.\\w)`).test(text);
  // A title such as "sum" or "adds numbers" turns up in an issue by chance, unless it is quoted or is an identifier.
  const isNamed = (name: string): boolean =>
    /^(Test|test_)\w+$/.test(name) || name.split(" ").length > 3
      ? isMentioned(name)
      : [`"${name}"`, `'${name}'`, `“${name}”`, `test \`${name}\``, `\`${name}\` test`].some((form) =>
          text.includes(form),
        );
  const isOwnFile = file && /test|spec/i.test(posix.basename(file)) ? isMentioned(posix.basename(file)) : false;
  const isTestPath = file && /test|spec/i.test(file) && isMentioned(file);
  return Boolean(isOwnFile || isTestPath) || [test.name, ...titlesOf(test)].some(isNamed);
}

function isJudgedByResults(edit: Edit | undefined, before: TestResult[]): boolean {
  const language = languageOf(edit?.path ?? "");
  if (!edit || before.some(({ file }) => file === edit.path)) return Boolean(edit);
  if (!language?.test) return false;
  const titles = new Set(before.filter(({ file }) => !file).flatMap(titlesOf));
  const cases = casesIn(edit.path, edit.before?.text ?? "").filter(({ whole }) => !whole);
  return cases.length === 0 || cases.some(({ name }) => titles.has(name));
}
