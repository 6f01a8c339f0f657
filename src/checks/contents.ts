import { diffTree, fields } from "../git/git.ts";
import { secretsOf } from "../profile/keys.ts";
import type { Project } from "../project.ts";
import { isTestFile } from "./kinds.ts";
import { matcher } from "./matcher.ts";
import { secretFiles, secretPatterns } from "./secrets.ts";

/** What should not be committed. If it `mayBeMeant`, as a made-up key in a fixture is, a person decides. */
export type Finding = { file: string; what: string; mayBeMeant: boolean };

const isLocal = matcher([...secretFiles, "**/{node_modules,.venv,__pycache__}/**"]);
const isExample = matcher([
  "**/{doc,docs,example,examples,fixture,fixtures,__fixtures__,testdata}/**",
  "**/{README*,*.example,*.sample}",
]);

/** The files and lines that a change should not add. No secret is quoted, since this goes into the journal. */
export async function unwantedIn({ mirror, profile }: Project, base: string, head: string): Promise<Finding[]> {
  const [diff, rows] = await Promise.all([
    mirror.git([...diffTree, "-p", "-U0", "--text", "-M", base, head]),
    fields(mirror.git([...diffTree, "--name-status", "-z", "--no-renames", "--diff-filter=AMT", base, head])),
  ]);
  const { forbidden, unscanned } = profile.checks;
  const [isForbidden, isUnscanned, isTest] = [matcher(forbidden), matcher(unscanned), isTestFile(profile)];
  const isFixture = (file: string): boolean => isTest(file) || isExample(file);
  const misplaced = rows.flatMap((file, index) => {
    if (index % 2 === 0 || !(isForbidden(file) || isLocal(file))) return [];
    const mayBeMeant = !isForbidden(file) && (isFixture(file) || rows[index - 1] === "M");
    return {
      file,
      what: mayBeMeant ? "is a kind of file that is seldom committed" : "may not be committed",
      mayBeMeant,
    };
  });

  const ours = secretsOf(profile);
  // A line that only moves is in the repository already.
  const removed = new Set(linesAfter("-", diff).map((line) => line.trim()));
  const lines = diff.split(/(?:^|\n)diff --git /).flatMap((part) => {
    const file = part.match(/\n\+\+\+ "?b\/(.*?)"?\t?\n/)?.[1] ?? part.split("\n", 1)[0] ?? "";
    const added = isUnscanned(file) ? [] : linesAfter("+", part).filter((line) => !removed.has(line.trim()));
    const found = [
      ...(added.some((line) => /^(<{7}|>{7}) /.test(line)) ? ["conflict markers"] : []),
      ...secretPatterns.flatMap(([kind, pattern]) =>
        added.some((line) => pattern.test(line)) ? `what looks like ${kind}` : [],
      ),
    ].map((what) => ({ file, what: `has ${what}`, mayBeMeant: isFixture(file) }));
    const leaks = linesAfter("+", part).some((line) => ours.some((secret) => line.includes(secret)));
    return leaks ? [{ file, what: "has one of the pipeline's own keys", mayBeMeant: false }, ...found] : found;
  });
  return [...misplaced, ...lines];
}

const linesAfter = (sign: string, diff: string): string[] =>
  diff.split("\n").flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
