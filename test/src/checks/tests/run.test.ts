import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { commandFor } from "../../../../src/checks/tests/only.ts";
import { runTests } from "../../../../src/checks/tests/run.ts";
import { checkOut } from "../../../../src/git/trees.ts";
import { treeFolders } from "../../../../src/jail/tree-folders.ts";
import { openSample } from "../../../support/opened.ts";
import { lacks } from "../../../support/repository.ts";
import { rows } from "../../../support/runners.ts";

const modules = resolve("node_modules");
const rustup = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");

/** A tree with these files, whose jail can read this project's packages. */
async function treeWith(files, checks, runner?) {
  const env = { PATH: process.env.PATH, ...(existsSync(rustup) && { RUSTUP_HOME: rustup }) };
  const { project, tip } = await openSample({ files, env, profile: { checks, jail: { readable: [modules] } } });
  await checkOut(project, "checks", tip);
  const own = join(treeFolders(project, "checks").work, "node_modules");
  mkdirSync(join(own, ".bin"), { recursive: true });
  for (const path of ["vitest", "jest", "mocha", "tape"].flatMap((name) => [name, `.bin/${name}`]))
    symlinkSync(join(modules, path), join(own, path));
  // Vitest needs a newer Node than the user's may be.
  if (runner === "vitest") symlinkSync(join(modules, ".bin/node"), join(own, ".bin/node"));
  return { project, tree: "checks", sha: tip, logs: "", signal: new AbortController().signal };
}

const lines = ({ tests }) => tests?.map(({ file, name, outcome }) => `${file}: ${name} ${outcome}`).sort();

for (const { runner, needs, files, command, expected, broken, alone, tags = [] } of rows) {
  test.skipIf(needs && lacks(needs))(
    `${runner} gives a result for each test, and runs one file alone`,
    { tags },
    async () => {
      const context = await treeWith(files, { test: command }, runner);
      const run = await runTests(context, command);
      expect(lines(run), run.output).toEqual(expected.toSorted());
      expect(run.runners).toEqual([runner]);
      expect(run.exitCode).not.toBe(0);
      expect(run.output).toContain("wrong sum");
      expect(run.tests.find(({ outcome }) => outcome === "failed").message).toContain("wrong sum");
      expect(run.broken).toEqual(broken ? [expect.stringContaining(broken)] : []);

      const only = await runTests(context, await commandFor(context, run.runners, [alone]));
      expect(lines(only), only.output).toEqual(expected.filter((line) => line.startsWith(alone)));
      expect(only.exitCode).toBe(0);
    },
  );
}

test("no runner, a runner that reports nothing, a file that does not load and chained runners are told apart", async () => {
  const files = {
    "exits.cjs": "process.exit(0);",
    "throws.cjs": "throw new Error('no such thing');",
    "node.cjs": "require('node:test')('one', () => {});",
    "mocha.cjs": "it('two', () => {});",
  };
  const context = await treeWith(files, { test: "true" });
  const mocha = "node_modules/.bin/mocha";
  expect(await runTests(context, "node exits.cjs")).toMatchObject({ exitCode: 0, tests: undefined, runners: [] });
  expect(await runTests(context, "node --test exits.cjs")).toMatchObject({ exitCode: 0, tests: [], broken: [] });
  expect(await runTests(context, `${mocha} exits.cjs`)).toMatchObject({ exitCode: 0, tests: [] });
  expect((await runTests(context, `${mocha} throws.cjs`)).broken).toEqual([expect.stringContaining("no such thing")]);
  const covered = await runTests(context, "node --test --experimental-test-coverage node.cjs");
  expect(covered.output).toMatch(/^(?![^]*preload)[^]*coverage report/);
  const both = await runTests(context, `node node.cjs && ${mocha} mocha.cjs`);
  expect(lines(both)).toEqual(["mocha.cjs: two passed", "node.cjs: one passed"]);
  expect(await commandFor(context, both.runners, ["node.cjs"])).toBeUndefined();
});

test("checks.report reads the JUnit XML of this run alone", async () => {
  const report = `\uFEFF<?xml version="1.0"?>\r\n<testsuites><testsuite name="Cart"><testcase classname="Cart" name="a &amp; b" file="cart.rb"/>
    <testcase name="1"><failure message="wrong sum">here</failure></testcase><testcase name="later"><skipped/></testcase></testsuite></testsuites>`;
  const context = await treeWith({ report }, { test: "true", report: "out/*.xml" });
  const run = await runTests(context, "mkdir out; cp report out/a.xml; echo '<testsuite><a>' > out/cut.xml");
  expect(lines(run)).toEqual(["cart.rb: Cart > a & b passed", "null: Cart > 1 failed", "null: Cart > later skipped"]);
  expect(run.tests[1].message).toBe("wrong sum\nhere");
  expect(run.broken).toEqual([expect.stringContaining("out/cut.xml is not a JUnit XML report")]);
  expect(await runTests(context, "true")).toMatchObject({ tests: [], broken: [] });
});
