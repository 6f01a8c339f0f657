import { basename } from "node:path";
import type { Issue } from "../core/issue.ts";
import { hasLabel } from "../core/issue.ts";
import { diffTree, fields } from "../git/git.ts";
import type { Mirror } from "../git/mirror.ts";
import { overlay } from "../git/overlay.ts";
import { quote, type Ran } from "../jail/run.ts";
import { fromWorkdir } from "../profile/workdir.ts";
import type { Project } from "../project.ts";
import { canParse } from "../syntax.ts";
import { codeOf, count } from "./guards/cases.ts";
import { readEdits } from "./guards/edits.ts";
import { languageOf } from "./guards/languages.ts";
import { isDoc, isTestFile } from "./kinds.ts";
import { matcher } from "./matcher.ts";
import { type CheckContext, judgeRun, type Outcome, passed, runHere, runOnCleanTree, skipped } from "./one-check.ts";
import { editsOnlyComments, editsOnlyInlineTests } from "./proof/functions.ts";
import { withOutcome, without } from "./proof/results.ts";
import type { TestResult, TestRun } from "./tests/results.ts";
import { runTests } from "./tests/run.ts";

/** The test files to put on the base, where `command` must then fail unless it `mayPass`; or why this change is exempt. */
export type OwnTests =
  { files: string[]; command: string; mayPass?: string } | { excuse: string; untested?: true; isInline?: true };

const isManifest = matcher([
  "**/{package.json,*-lock.{json,yaml},*.lock,pyproject.toml,*requirements*.txt,Cargo.toml,go.mod,go.sum,Gemfile,pom.xml}",
  ".github/**",
]);
const keepsBehaviour =
  /^\W*(refactor|clean ?up|tidy|simplify|perf\b|speed up|optimi[sz]e|chore|style\b|reformat|rename|move|extract|bump|upgrade|add (\w+ ){0,3}tests\b)/i;
const inlineTest = /^\+\s*(#\[(\w+::)?test\]|if \(import\.meta\.vitest\)|>>> |\/\/\/ ```)/m;

export async function ownTestsOf(
  { mirror, profile }: Project,
  issue: Issue,
  base: string,
  head: string,
): Promise<OwnTests> {
  const { test, test_only, refactor_labels } = profile.checks;
  const isTest = isTestFile(profile);
  const rows = await fields(mirror.git([...diffTree, "--name-status", "-z", "-M", base, head]));
  const touched: string[] = [];
  const written: string[] = [];
  while (rows.length > 0) {
    const status = rows.shift() as string;
    const paths = rows.splice(0, status.startsWith("R") ? 2 : 1);
    touched.push(...paths);
    if (status !== "D" && status !== "R100") written.push(paths.at(-1) as string);
  }

  const others = touched.filter((file) => !isTest(file) && !isDoc(file) && !isDoc(fromWorkdir(profile, file)));
  const { inlineTests, comments } = await harmlessEdits(mirror, base, head, others);
  const onlyTests = (file: string): boolean => isTest(file) || inlineTests.includes(file);
  const source = others.filter((file) => !inlineTests.includes(file) && !comments.includes(file));
  if (source.length === 0) return { excuse: `excused: only ${touched.some(onlyTests) ? "tests" : "docs"} change` };
  const label = refactor_labels.find((name) => hasLabel(issue, name));
  if (label) return { excuse: `excused: labelled ${label}` };

  const tests = written.filter((file) => isTest(file));
  if (tests.length === 0) {
    const inline = inlineTest.test(await mirror.git([...diffTree, "-p", "-U0", base, head]));
    return inline
      ? {
          excuse: "excused: its tests live inside source files",
          isInline: keepsBehaviour.test(issue.title) ? undefined : true,
        }
      : { excuse: "the source changes, but no test does", untested: true };
  }
  // Name only real test files, since a runner may fail merely because it is given a fixture or a helper.
  const code = tests.filter((file) => /\.([cm]?[jt]sx?|py|go|rs|rb|sh|bats|php|exs|java|kt)$/.test(file));
  const named = code.filter((file) => /(^|[._-])(test|spec)s?[._-]/i.test(basename(file)));
  const runnable = (named.length > 0 ? named : code)
    .map((file) => fromWorkdir(profile, file))
    .map((file) => quote(file.startsWith("-") ? `./${file}` : file));
  const command = test_only && runnable.length > 0 ? test_only.replaceAll("{files}", () => runnable.join(" ")) : test;
  const files = touched.filter((file) => isTest(file));
  if (source.every((file) => isManifest(file))) return { files, command, mayPass: "only dependencies change" };
  if (keepsBehaviour.test(issue.title)) return { files, command, mayPass: "its title asks for no new behaviour" };
  // Tests that were only adapted may pass on the base, since this project does not require a test.
  const adapts = !profile.checks.require_tests && !(await addsTests(mirror, files, base, head));
  return { files, command, mayPass: adapts ? "it only adapts them" : undefined };
}

/** Those of some source files in which only the inline tests change, and those in which only comments do. */
async function harmlessEdits(
  mirror: Mirror,
  base: string,
  head: string,
  files: string[],
): Promise<Record<"inlineTests" | "comments", string[]>> {
  const found = { inlineTests: [] as string[], comments: [] as string[] };
  const edits = files.some(canParse) ? (await readEdits(mirror, base, head)).edits : [];
  for (const edit of edits.filter(({ path }) => files.includes(path))) {
    if (await editsOnlyInlineTests(edit)) found.inlineTests.push(edit.path);
    else if (await editsOnlyComments(edit)) found.comments.push(edit.path);
    // One real change is enough to need a test.
    else if (!isManifest(edit.path)) break;
  }
  return found;
}

/** Whether test files gain a test or an assertion or, in a language that we cannot read, a line. */
async function addsTests(mirror: Mirror, files: string[], base: string, head: string): Promise<boolean> {
  const edits = (await readEdits(mirror, base, head)).edits.filter(({ path }) => files.includes(path));
  const size = (path: string, text = ""): number => {
    const language = languageOf(path);
    if (!language) return count(text, /^.*\w/gm);
    const { bare } = codeOf(text, language);
    return count(bare, language.test) + count(bare, language.assertion);
  };
  return edits.some(({ path, before, after }) => !before || size(path, after?.text) > size(path, before.text));
}

/** A test that passes without the change proves nothing about it. `known` is a command that has passed the new tests. */
export async function redOnBase(
  context: CheckContext,
  base: string,
  own: OwnTests,
  known?: { command: string; added?: TestResult[] },
): Promise<Outcome> {
  if ("excuse" in own) return skipped(own.excuse);
  const { project, sha } = context;
  const { files, mayPass } = own;
  const { command } = known ?? own;
  if (!known && command !== project.profile.checks.test) {
    const again = (at: string): Promise<Ran | undefined> => runOnCleanTree(context, at, command);
    const onBranch = await judgeRun(context, command, await runHere(context, command), again, null);
    if (onBranch.failure) return onBranch;
  }
  const setup = await runOnCleanTree(context, await overlay(project.mirror, base, sha, files));
  if (!passed(setup)) return skipped("excused: set-up fails on the base");
  const ran: Ran & Partial<TestRun> = await (known?.added ? runTests : runHere)(context, command);
  const { ms, output } = ran;
  const proof = known?.added && { failOnBase: without(known.added, withOutcome(ran.tests, "passed")).length };
  if (!passed(ran)) return { result: "green", ms, output, note: null, proof };
  if (mayPass)
    return { result: "skipped", ms, output, note: `excused: its tests pass on the base too, but ${mayPass}` };
  const failure = `The new and changed tests (${files.join(", ")}) pass on the base too, without your change, so they prove nothing about it. Add a test that fails without the change.`;
  return { result: "red", ms, output, note: null, failure };
}
