import { posix } from "node:path";
import type { Hold } from "../../core/evidence.ts";
import type { Profile } from "../../profile/schema.ts";
import { isTestFile } from "../kinds.ts";
import { matcher } from "../matcher.ts";
import { type Case, casesIn, codeOf, count, wordsOf } from "./cases.ts";
import { type Edit, holdOn, type Version } from "./edits.ts";
import { go, languageOf, rust, shell } from "./languages.ts";

const ignoredFolder = /(^|\/)(node_modules|vendor|testdata|fixtures|__fixtures__|dist|build|\.[^/]+)\//;
const textOf = (version?: Version): string => (version && !version.link ? version.text : "");

/** Matches each test on the base with its version after the change, and holds those that are gone or weaker. */
export function weakenedTests(profile: Profile, edits: Edit[], globs: string[]): Hold[] {
  const isTest = isTestFile(profile);
  const customary = isTestFile({ checks: { ...profile.checks, test_files: [] } });
  const files = edits.filter(
    ({ path }) => isTest(path) || rust.files.test(path) || (customary(path) && languageOf(path)?.named.test(path)),
  );
  const old = files.flatMap(({ path, before }) => (before ? casesIn(path, textOf(before)) : []));
  const unmatched = new Set(files.flatMap(({ path, after }) => (after ? casesIn(path, textOf(after)) : [])));
  const isFound = stillFound([isTest, ...globs.map((glob) => matcher([glob]))], edits);
  const matched = new Map<Case, Case>();
  for (const same of waysToMatch(edits.filter(({ path }) => !isTest(path) && languageOf(path)))) {
    for (const test of old.filter((each) => !matched.has(each))) {
      const match = unmatched
        .values()
        .find((next) => next.whole === test.whole && same(test, next) && isFound(test.path, next.path));
      if (!match) continue;
      matched.set(test, match);
      unmatched.delete(match);
    }
  }

  // Assertions may move, as when a test is split in two or its lines go to a helper.
  const gained = (test: Case): string[] => [
    ...[...unmatched]
      .filter((next) => !next.whole || test.whole || matched.has(test))
      .filter((next) => next.skips <= test.skips && isFound(test.path, next.path))
      .flatMap((next) => next.assertions),
    ...[...matched]
      .filter(([, to]) => !to.whole || matched.has(test))
      .filter(([from, to]) => from !== test && to.path === test.path)
      .flatMap(([from, to]) => to.assertions.filter((each) => !from.assertions.includes(each))),
  ];
  function weakness(test: Case): Pick<Hold, "why" | "test"> | undefined {
    const match = matched.get(test);
    const name = test.whole ? "this test file" : `the test "${test.name.slice(0, 100)}"`;
    const isScript = test.whole && shell.files.test(test.path);
    const checks = test.assertions.length > 0;
    if (match && match.skips > test.skips && (checks || !test.whole || isScript))
      return { why: `skips ${name}, or cuts it short` };
    if (match && isScript && !checks && match.words.length * 2 < test.words.length) return { why: `empties ${name}` };
    if (match ? match.assertions.length >= test.assertions.length : test.whole && !checks && !isScript)
      return undefined;
    const kept = [...(match?.assertions ?? []), ...gained(test)];
    if (checks && test.assertions.every((each) => kept.includes(each))) return undefined;
    if (match) return { test: "stripped", why: `strips assertions from ${name}` };
    return { test: "deleted", why: `deletes ${name}, or moves it out of the runner's sight` };
  }

  const holds = new Map<string, Hold>();
  const byPath = new Map(files.map((edit) => [edit.path, edit]));
  for (const test of old) {
    const found = weakness(test);
    const edit = byPath.get(matched.get(test)?.path ?? test.path);
    if (found && edit && !holds.has(edit.path)) holds.set(edit.path, { ...holdOn(edit, found.why), ...found });
  }
  for (const edit of files) {
    const why = holds.has(edit.path) ? undefined : silencing(edit, edits);
    if (why) holds.set(edit.path, holdOn(edit, why));
  }
  return [...holds.values()];
}

/** Ways to recognise a test after a change, the most certain first. */
function waysToMatch(sources: Edit[]): ((test: Case, next: Case) => boolean)[] {
  const vocabulary = (side: "before" | "after"): string[] =>
    sources.flatMap((edit) => (edit[side] ? wordsOf(`${edit.path} ${edit[side].text}`) : []));
  const remaining = new Set(vocabulary("after"));
  const renamed = new Set(vocabulary("before").filter((word) => !remaining.has(word)));
  const equal = (test: Case, next: Case): boolean => test.words.join(" ") === next.words.join(" ");
  return [
    (test, next) => test.path === next.path && test.name === next.name && equal(test, next),
    (test, next) => test.path === next.path && test.name === next.name,
    equal,
    (test, next) => test.name === next.name,
    (test, next) => test.assertions.length > 0 && test.assertions.every((each) => next.assertions.includes(each)),
    // A retitled test that differs by one identifier, which the change also renames in the source.
    ({ words }, next) => {
      const swapped = [...new Set(words.filter((word, at) => word !== next.words[at]))];
      return words.length === next.words.length && swapped.length === 1 && swapped.every((word) => renamed.has(word));
    },
  ];
}

/** Whether a runner that found a test in one file would find it in another. */
function stillFound(pickers: ((path: string) => boolean)[], edits: Edit[]): (from: string, to: string) => boolean {
  const isCompiled = (path: string): boolean => {
    const module = posix.basename(path.replace(/(\/mod)?\.rs$/, "")).replaceAll(/\W/g, "_");
    const declared = new RegExp(`^[^/\\n]*\\bmod +${module} *;`, "m");
    return (
      /(^|\/)(tests\/[^/]+|main|lib)\.rs$/.test(path) ||
      edits.some((edit) => (edit.path === path && edit.before) || declared.test(textOf(edit.after)))
    );
  };
  return (from, to) => {
    if (from === to) return true;
    const language = languageOf(from);
    if (!language || language !== languageOf(to)) return false;
    if (language === rust) return isCompiled(to);
    const hidden = (path: string): boolean => ignoredFolder.test(path) || (language === go && /(^|\/)_/.test(path));
    const needs = [...pickers, (path: string) => language.named.test(path), (path: string) => !hidden(path)];
    return needs.every((holds) => !holds(from) || holds(to));
  };
}

/** Says how an edit to one file keeps other tests from running, if it does. */
function silencing(edit: Edit, edits: Edit[]): string | undefined {
  const language = languageOf(edit.path);
  if (!language) return undefined;
  const bare = (version?: Version): string => codeOf(textOf(version), language).bare;
  const [before, after] = [bare(edit.before), bare(edit.after)];
  const movedFrom = edit.before ? [] : edits.filter((other) => !other.after && languageOf(other.path) === language);
  const allowed = count([before, ...movedFrom.map((other) => bare(other.before))].join("\n"), language.focus);
  if (count(after, language.focus) > allowed) return "focuses a test or ends the run, so that other tests do not run";
  const testModule = /#\[cfg\(test\)\]\s*(pub\S* +)?mod +\w+\s*[;{]|\bmod +tests? *;/g;
  const unhooked = language === rust && /\bmod +tests? *;/.test(before) && edit.after;
  return unhooked && count(after, testModule) < count(before, testModule)
    ? "takes a test module out of the build"
    : undefined;
}
