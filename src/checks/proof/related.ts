import { posix } from "node:path";
import { filesAt } from "../../git/files.ts";
import type { Edit } from "../guards/edits.ts";
import { languageOf } from "../guards/languages.ts";
import { isTestFile, stemOf } from "../kinds.ts";
import type { CheckContext } from "../one-check.ts";
import type { TestResult } from "../tests/results.ts";
import { filesOf } from "./results.ts";

/** Whether a runner would take a file as one of tests, and not as a helper or a fixture. */
export function isRunnable(tests: TestResult[]): (path: string) => boolean {
  const files = new Set(filesOf(tests));
  return (path) => (files.size > 0 ? files.has(path) : Boolean(languageOf(path)?.named.test(path)));
}

/** The test files that concern a change: those that it touches, and those that are named for its other files. */
export async function relatedFiles(
  context: CheckContext,
  edits: Edit[],
  runs: (path: string) => boolean,
): Promise<string[]> {
  const isTest = isTestFile(context.project.profile);
  const changed = edits.filter(({ after }) => after).map(({ path }) => path);
  const sources = changed.filter((path) => !isTest(path) && languageOf(path));
  const stems = new Set(sources.map(stemOf));
  const goPackages = new Set(sources.filter((path) => path.endsWith(".go")).map((path) => posix.dirname(path)));
  const isRelated = (path: string): boolean =>
    isTest(path) && (stems.has(stemOf(path)) || (path.endsWith("_test.go") && goPackages.has(posix.dirname(path))));
  const others = [...(await filesAt(context.project.mirror, context.sha)).keys()].filter(isRelated);
  // Rust keeps tests in its source files.
  const own = changed.filter((path) => isTest(path) || path.endsWith(".rs"));
  return [...new Set([...own, ...others])].filter(runs);
}
