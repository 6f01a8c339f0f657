import type { SgNode } from "@ast-grep/napi";
import { overlay } from "../../git/overlay.ts";
import { parse } from "../../syntax.ts";
import type { Edit } from "../guards/edits.ts";
import { languageOf } from "../guards/languages.ts";
import { isTestFile } from "../kinds.ts";
import type { CheckContext } from "../one-check.ts";
import { commandFor } from "../tests/only.ts";
import type { TestResult } from "../tests/results.ts";
import { emptied, rustTestModules } from "./functions.ts";
import { isRunnable } from "./related.ts";
import { keyOf, withOutcome, without } from "./results.ts";
import { isGreen, type Suite, testsAt } from "./suite.ts";

/**
 * Runs the base's version of the edited tests against the new source, if any are edited. Gives those that passed on
 * the base and no longer do, and the edit to blame for one whose own file is untouched.
 */
export async function runAsOnBase(
  context: CheckContext,
  { suite, base, edits }: { suite: Suite; base: string; edits: Edit[] },
): Promise<{ failed: TestResult[]; edit: Edit; output: string } | undefined> {
  const isTest = isTestFile(context.project.profile);
  const before = withOutcome(suite.before, "passed");
  const runs = isRunnable(suite.before);
  const inline = await oldInlineTests(edits.filter(({ path }) => !isTest(path)));
  // A test file that the base's run has no results for, and that nothing else uses, tells us nothing here.
  const matters = ({ path }: Edit): boolean =>
    runs(path) || !(languageOf(path)?.named.test(path) || path.endsWith(".md"));
  const edited = edits.filter((edit) => edit.before && ((isTest(edit.path) && matters(edit)) || edit.path in inline));
  if (edited.length === 0) return;

  const restored = edits.map(({ path }) => path).filter(isTest);
  const sha = await overlay(context.project.mirror, context.sha, base, restored, inline);
  const files = edited.map(({ path }) => path);
  // Any test may use a helper, a fixture or a snapshot.
  const canFocus = files.every(runs) && before.every(({ file }) => file);
  const focused = canFocus ? await commandFor({ ...context, sha }, suite.run.runners, files) : undefined;

  let failed = focused ? before.filter(({ file }) => files.includes(file as string)) : before;
  let output = "";
  // The second run tells a change of behaviour from a flaky test, or from a command that lacks something.
  for (const command of [focused ?? suite.command, suite.command]) {
    const run = await testsAt(context, sha, command);
    const messages = new Map(withOutcome(run.tests, "failed").map((test) => [keyOf(test), test.message]));
    const passing = withOutcome(run.tests, "passed");
    // A test that is not there is reported as missing. It counts here only if the run failed, as when its file does not load.
    const isThere = (test: TestResult): boolean => messages.has(keyOf(test)) || !isGreen(run);
    failed = without(failed, passing)
      .filter((test) => isThere(test) && !suite.flaky.includes(keyOf(test)))
      .map((test) => ({ ...test, message: messages.get(keyOf(test)) ?? run.broken[0] }));
    output = run.output;
    if (failed.length === 0) break;
  }
  return { failed, edit: edited.find(({ path }) => !runs(path)) ?? (edited[0] as Edit), output };
}

/** Rust files as they now are, but with the modules of tests that they had on the base, where those differ. */
async function oldInlineTests(edits: Edit[]): Promise<Record<string, string>> {
  const written: Record<string, string> = {};
  for (const { path, before, after } of edits) {
    if (!path.endsWith(".rs") || !before || !after) continue;
    const [old = [], now = []] = await Promise.all(
      [before, after].map(async ({ text }) => rustTestModules((await parse(path, text)) as SgNode)),
    );
    const swaps = now.flatMap((module) => {
      const text = old.find((one) => one.field("name")?.text() === module.field("name")?.text())?.text();
      const { start, end } = module.range();
      return text && text !== module.text() ? { path, name: "", from: start.index, to: end.index, text } : [];
    });
    if (swaps.length > 0) written[path] = emptied(after.text, swaps);
  }
  return written;
}
