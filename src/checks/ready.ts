import { posix } from "node:path";
import type { Issue } from "../core/issue.ts";
import { linesOf } from "../core/issues/lines.ts";
import { filesAt } from "../git/files.ts";
import type { Project } from "../project.ts";
import { isTestFile } from "./kinds.ts";
import { uncloneable } from "./uncloneable.ts";

/** The problems that fail a change before any command runs. */
export async function problemsBeforeRunning(
  project: Project,
  issue: Issue,
  base: string,
  head: string,
): Promise<string[]> {
  return [
    ...(await uncloneable(project, base, head)),
    ...(await missingTests(project, issue, base, head)),
    ...(await Promise.all(project.hooks.map(async ({ problems }) => problems?.(project, base, head) ?? []))).flat(),
  ];
}

/** A line of a stack trace or of a test runner's report. */
const inTrace = /^(File "|at .*:\d|FAIL|ERROR |\S+:\d+:)/;

/** Test files that the issue names and neither commit has. One that only the base has may have been renamed on request. */
async function missingTests(
  { mirror, profile }: Project,
  { title, body, files }: Issue,
  base: string,
  head: string,
): Promise<string[]> {
  // A pasted log or a template's comment asks for nothing.
  const prose = [title, ...linesOf(body).flatMap(({ text, code }) => (code || inTrace.test(text) ? [] : text))].join(
    " ",
  );
  const words = [...prose.split(/[\s`'"(),;:<>[\]]+/), ...files].map((word) => word.replace(/^\.\/|\.$/g, ""));
  const isTest = isTestFile(profile);
  const named = [...new Set(words)]
    .filter(
      (word) =>
        word.length < 300 && /^[\w@-][\w@./-]*\.[a-z]+$/.test(word) && !/^[\w.-]+\.(com|org|net|io|dev)\//.test(word),
    )
    .filter((word) => isTest(word) || isTest(posix.join(profile.workdir, word)));
  if (named.length === 0) return [];
  const listed = (await Promise.all([base, head].map((sha) => filesAt(mirror, sha)))).flatMap((at) => [...at.keys()]);
  const [paths, ends] = [new Set(listed), new Set(listed.flatMap(endsOf))];
  const exists = (word: string): boolean => ends.has(word) || endsOf(word).some((end) => paths.has(end));
  return named
    .filter((word) => !exists(word))
    .map((word) => `the issue names the test file ${word}, which does not exist`);
}

/** `a/b.js` and `b.js`, for `a/b.js`. */
const endsOf = (path: string): string[] => path.split("/").map((_, index, parts) => parts.slice(index).join("/"));
