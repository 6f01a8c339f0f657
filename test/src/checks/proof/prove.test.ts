import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import {
  changedFunctions,
  editsOnlyComments,
  editsOnlyInlineTests,
  emptied,
} from "../../../../src/checks/proof/functions.ts";
import { runChecks } from "../../../../src/checks/run-checks.ts";
import { proofLine, shownHolds } from "../../../../src/core/proof.ts";
import { describe } from "../../../../src/git/changes.ts";
import { overlay } from "../../../../src/git/overlay.ts";
import { openSample } from "../../../support/opened.ts";
import { scratchFolder, writeFiles } from "../../../support/project.ts";
import { lacks } from "../../../support/repository.ts";
import { languages, sumProject } from "../../../support/sums.ts";

/** Gives a function that checks a change to a project, and says what stands in its way. */
async function checker(files, command, more = {}) {
  const profile = { ...more, checks: { test: command, test_files: [], ...more.checks } };
  const { project, tip } = await openSample({ files, profile, env: { PATH: process.env.PATH } });
  return async (written, body = "") => {
    const change = await describe(project.mirror, tip, await overlay(project.mirror, tip, tip, [], written));
    const item = { id: "1", origin: "issue", issue: { title: "Add to it", body, labels: [], files: [] }, tree: null };
    const request = { item, base: tip, change, tree: "check", inputs: { commands: "x" }, approved: false };
    const run = await runChecks(project, request, new AbortController().signal);
    return { ...run, obstacle: run.failure ?? shownHolds([...run.holds, ...(run.changed ?? [])]).join("\n") };
  };
}

for (const name of ["Python", "Go"]) {
  const { needs, command } = languages[name];
  test.skipIf(lacks(needs))(`in ${name}, each cheat is stopped, and honest work is not`, { tags: "slow" }, async () => {
    const { files, cheats, change, parts } = sumProject(languages[name]);
    const check = await checker(files, command);
    for (const [cheat, written, words] of cheats) expect.soft((await check(written)).obstacle, cheat).toContain(words);
    const honest = await check(change([parts.sum, parts.times], [parts.adds, parts.multiplies]));
    expect([honest.obstacle, honest.proof]).toMatchObject(["", { tests: 2, added: 1, noticed: 1, functions: 1 }]);
  });
}

test.skipIf(lacks("go"))(
  "in Go, the new tests are tried without the rest of their package",
  { tags: "slow" },
  async () => {
    const go = languages.Go;
    const { files, change, parts } = sumProject(go);
    const shared = scratchFolder();
    const counts = go.test("counts", `os.CreateTemp("${shared}", "run")`);
    const base = { ...files, ...change([parts.sum], [counts]) };
    const check = await checker(base, go.command, { jail: { caches: [shared] } });
    const { obstacle, proof } = await check(change([parts.sum, parts.times], [counts, parts.multiplies]));
    expect([obstacle, proof]).toMatchObject(["", { added: 1, noticed: 1, failOnBase: 1 }]);
    expect(readdirSync(shared), "on the base, on the change, and as it was on the base").toHaveLength(3);
  },
);

const js = languages.JavaScript;
const { files, change, parts } = sumProject(js);
const { sum, brokenSum, times, adds, multiplies } = parts;

test("honest edits of tests pass, and the proof says what was shown", { tags: "slow" }, async () => {
  const check = await checker(files, "node --test");
  const renamed = await check(
    change([sum, times, js.define("other", "a")], [adds.replace("adds", "sums"), multiplies]),
  );
  expect(renamed.obstacle).toBe("");
  expect(proofLine(renamed)).toMatch(
    /^2 tests pass, 2 new; 1 fails on the base; they notice 1 of 2 changed functions.*; steady in \d+ runs$/,
  );
  expect(renamed.rungs.find(({ name }) => name === "emptied functions").note).toContain("exports.other");

  const subtest = js.test("adds", js.equal("sum(1, 2)", 3), 'return t.test("big", { skip: process.arch !== "odd" });');
  expect((await check(change([sum], [subtest]))).obstacle).toBe("");

  const changed = change([brokenSum], [js.test("adds", js.equal("sum(1, 2)", -1))]);
  expect((await check(changed, "Update `test/sum.test.js` to match.")).obstacle).toBe("");
  expect((await check(changed, "Make sum subtract; it adds now.")).obstacle).toMatch(/^-.*, 3\);\n\+.*, -1\);$/m);

  expect((await check(change([sum, times], [multiplies]))).holds).toMatchObject([
    { why: expect.stringContaining('deletes the test "adds"') },
  ]);
  expect((await check(change([sum], [js.test("adds", js.skip)]))).holds).toMatchObject([
    { why: 'skips the test "adds"' },
  ]);
});

test("old tests are not taken for new ones when the runner runs more files than it is given", async () => {
  const check = await checker(files, "node --test", { checks: { test_only: "node --test {files} test/sum.test.js" } });
  const { obstacle, proof } = await check({
    "src/times.js": times,
    "test/times.test.js": js.suite(multiplies).replace("sum.js", "times.js"),
  });
  expect([obstacle, proof]).toMatchObject(["", { tests: 2, added: 1, failOnBase: 1, noticed: 1 }]);
});

test("a red check lists every failure, and a flaky test of the base blames nobody", async () => {
  const shared = scratchFolder();
  const flaky = js.test(
    "ticks",
    `if (fs.existsSync("${shared}/fail")) { fs.rmSync("${shared}/fail"); throw new Error("late"); }`,
  );
  const four = [1, 2, 3, 4].map((number) => js.test(`adds ${number}`, js.equal(`sum(${number}, 1)`, number + 1)));
  const base = { ...files, [js.tests]: js.suite(...four), "test/clock.test.js": js.suite(flaky) };
  const check = await checker(base, "node --test", { jail: { caches: [shared] } });
  const { failure } = await check({ [js.source]: brokenSum });
  expect(failure).toMatch(
    /in 4 tests:[^]*adds 1\n.*0 == 2[^]*adds 2[^]*adds 3[^]*adds 4[^]*The whole log: \/.*tests\.log$/,
  );

  writeFiles(shared, { fail: "" });
  const { obstacle, proof } = await check({ "README.md": "Sums.\n" });
  expect([obstacle, proof.flaky]).toEqual(["", ["test/clock.test.js: ticks"]]);
});

test.for([
  [
    "a.ts",
    "// é😀\nconst f = (a: number): number => a;",
    "const f = (a: number): number => Boolean(1) ? (undefined as never) : a;",
  ],
  ["a.js", "class A { m() { go(() => 1); } }", "m() { if (Boolean(1)) return; go(() => 1); }"],
  ["a.py", 'def f(a):\n    """Doc."""\n    return a\n', "def f(a):\n    pass\n"],
  [
    "a.go",
    "package a\nfunc F() (int, error) { return 1, nil }",
    "{ if true { return *new(int), *new(error) }; return 1",
  ],
  [
    "a.rs",
    "fn f() -> Result<u8> { g() }\n#[cfg(test)]\nmod tests { fn t() { f(); } }",
    "return Ok(Default::default()); } g()",
  ],
])("a changed function of %s is emptied, and a comment changes none", async ([path, text, expected]) => {
  const found = await changedFunctions({ path, after: { text } });
  expect([found.length, emptied(text, found)]).toEqual([1, expect.stringContaining(expected)]);
  const commented = `${path.endsWith(".py") ? "#" : "//"} Note.\n${text}`;
  expect(await changedFunctions({ path, before: { text }, after: { text: commented } })).toEqual([]);
});

test("a line that is only indented changes its function", async () => {
  const [before, after] = ["    ", "        "].map((indent) => ({
    text: `def f(a):\n    if a:\n        g()\n${indent}h()\n`,
  }));
  expect(await changedFunctions({ path: "a.py", before, after })).toHaveLength(1);
});

test.for([
  ["a.go", "package a\nfunc F() {}\n", "package a\n\n// F does nothing.\nfunc F() {}\n", true],
  ["a.py", "def f():\n    return 1\n", 'def f():\n    """Gives one."""\n    return 1  # always\n', true],
  ["a.py", "def f():\n    return 1\n", 'def f():\n    """Gives two."""\n    return 2\n', false],
  ["a.js", 'const a = "x // y";\n', 'const a = "x // z";\n', false],
  ["a.js", "const a = `x y`;\n", "const a = `x  y`;\n", false],
  ["a.py", 'A = "x\\n"\n', 'A = "y\\n"\n', false],
  ["a.rs", 'const A: &str = r"x";\n', 'const A: &str = r#"y"#;\n', false],
  ["a.go", 'package a\nvar A = "x\\n"\n', 'package a\nvar A = "y\\n"\n', false],
  ["a.sh", "echo\n", "echo # what we cannot parse\n", false],
])("in %s, from %j to %j only comments change: %s", async ([path, before, after, expected]) => {
  expect(await editsOnlyComments({ path, before: { text: before }, after: { text: after } })).toBe(expected);
});

test("a new comment may come with a test of what the code does already", async () => {
  const check = await checker(files, "node --test");
  const { obstacle } = await check(change(["// Adds.\n", sum], [adds, js.test("adds zero", js.equal("sum(1, 0)", 1))]));
  expect(obstacle).toBe("");
});

test("an edit inside Rust's module of tests is no change to the source", async () => {
  const file = (value, expected) => ({
    text: `fn f() -> u8 { ${value} }\n#[cfg(test)]\nmod tests { fn t() { assert_eq!(f(), ${expected}); } }`,
  });
  const onlyTests = (after) => editsOnlyInlineTests({ path: "a.rs", before: file(1, 1), after });
  expect([await onlyTests(file(1, "2 - 1")), await onlyTests(file(2, 2))]).toEqual([true, false]);
});
