import type { Issue } from "../core/issue.ts";
import { linesOf } from "../core/issues/lines.ts";
import { diffTree } from "../git/changes.ts";
import { filesAt } from "../git/files.ts";
import { fields } from "../git/git.ts";
import { secretsOf } from "../profile/keys.ts";
import type { Project } from "../project.ts";
import { isTestFile } from "./kinds.ts";
import { secretFiles, secretPatterns } from "./secrets.ts";
import { matcher } from "./setup.ts";
import { uncloneable } from "./uncloneable.ts";

const neverCommitted = [...secretFiles, "**/{node_modules,.venv,__pycache__}/**"];

/** The problems that fail a change before any command runs. No secret is quoted, since this goes into the journal. */
export async function unready(project: Project, issue: Issue, base: string, head: string): Promise<string[]> {
  const { mirror, profile } = project;
  const [diff, files] = await Promise.all([
    mirror.git([...diffTree, "-p", "-U0", "--text", "-M", base, head]),
    fields(mirror.git([...diffTree, "--name-only", "-z", "--no-renames", "--diff-filter=AMT", base, head])),
  ]);
  const isForbidden = matcher([...neverCommitted, ...profile.checks.forbidden]);
  const misplaced = files.filter((file) => isForbidden(file)).map((file) => `${file} may not be committed`);
  return [
    ...misplaced,
    ...(await uncloneable(project, base, head)),
    ...badLines(diff, secretsOf(profile), matcher(profile.checks.unscanned)),
    ...(await missingTests(project, issue, base, head)),
    ...(await Promise.all(project.hooks.map(async ({ problems }) => problems?.(project, base, head) ?? []))).flat(),
  ].slice(0, 50);
}

function badLines(diff: string, ours: string[], isUnscanned: (file: string) => boolean): string[] {
  return diff.split(/(?:^|\n)diff --git /).flatMap((part) => {
    const file = part.match(/\n\+\+\+ "?b\/(.*?)"?\t?\n/)?.[1];
    const added = (file && isUnscanned(file) ? [] : part.split("\n")).filter((line) => line.startsWith("+"));
    const found = [
      added.some((line) => /^\+(<{7}|>{7}) /.test(line)) && "conflict markers",
      ours.some((secret) => part.includes(secret)) && "one of the pipeline's own keys",
      ...secretPatterns.map(([kind, pattern]) => added.some((line) => pattern.test(line)) && `what looks like ${kind}`),
    ];
    return found.filter(Boolean).map((what) => `${file} has ${what}`);
  });
}

/** Test files that the issue names and neither commit has. One that only the base has may have been renamed on request. */
async function missingTests(
  { mirror, profile }: Project,
  { title, body, files }: Issue,
  base: string,
  head: string,
): Promise<string[]> {
  // A pasted log or a template's comment asks for nothing.
  const prose = [title, ...linesOf(body).flatMap(({ text, code }) => (code ? [] : text))].join(" ");
  const words = [...prose.split(/[\s`'"(),;:<>[\]]+/), ...files].map((word) => word.replace(/^\.\/|\.$/g, ""));
  const named = [...new Set(words)]
    .filter((word) => word.length < 300 && /^[\w@-][\w@./-]*\.[a-z]+$/.test(word))
    .filter(isTestFile(profile));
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
