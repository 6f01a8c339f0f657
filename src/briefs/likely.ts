import { stemOf } from "../checks/kinds.ts";
import type { Issue } from "../core/issue.ts";
import { lineOf } from "../core/issues/issue-lines.ts";
import { charsPerFile } from "../core/workers/tiers.ts";
import type { Git } from "../git/git.ts";
import { capped } from "../limits.ts";
import { canParse } from "../syntax.ts";
import { codeAt, locate } from "./locate.ts";
import { outline } from "./outline.ts";
import { fenced, paragraphs, prompt } from "./prompts.ts";
import { type Code, type Likely, prose } from "./search.ts";

export const sectionLimit = 8000;
const largestParsed = 500_000;

type Search = { git: Git; base: string; issue: Issue; isTest: (path: string) => boolean; named?: string[] };

/** The part of a brief that says where to start: the likely files with their outlines, and the test to write first. */
export async function whereToStart(search: Search): Promise<{ files: string[]; text: string }> {
  const { git, base, issue, isTest, named } = search;
  const code = await codeAt(git, base);
  const likely = await locate(code, issue, named);
  const files = likely.map(({ path }) => path);
  const test = firstTest(code, issue, files, isTest);
  const entries = await Promise.all(likely.map((file) => describe(code, file)));
  const text = (): string =>
    paragraphs(
      entries.length > 0 && prompt("notes/likely"),
      ...entries,
      test && `## The test to write first\n\n${test}`,
    );
  while (text().length > sectionLimit) entries.pop();
  return { files, text: text() };
}

async function describe({ git, base }: Code, { path, why }: Likely): Promise<string> {
  // A file that cannot be read or parsed, such as a submodule, is still worth naming.
  const symbols = canParse(path)
    ? await git
        .show([`${base}:${path}`])
        .then((source) => (source.length > largestParsed ? [] : outline(path, source)))
        .catch(() => [])
    : [];
  return fenced(capped([`${path} (${why})`, ...symbols].join("\n"), charsPerFile));
}

/** The test that the issue names, or else the one that goes with a likely file. */
function firstTest({ paths }: Code, issue: Issue, files: string[], isTest: Search["isTest"]): string | undefined {
  const said = lineOf(issue, "tests?|test path").trim();
  if (said) return `The issue asks for: ${capped(said, 500)}`;
  const tests = paths.filter((path) => isTest(path));
  const sources = files.filter((path) => !prose.test(path));
  const [near] = [
    ...files.filter((path) => isTest(path)),
    ...sources.flatMap((source) => tests.filter((path) => stemOf(path) === stemOf(source))),
  ];
  if (near) return `Add a case to \`${near}\` that fails without your change.`;
  if (sources[0] && tests[0])
    return `Write a test of \`${sources[0]}\` that fails without your change. \`${tests[0]}\` shows the form.`;
}
