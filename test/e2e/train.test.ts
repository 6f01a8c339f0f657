import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject, scratchFolder, writeFiles } from "../support/project.ts";
import { coding, done } from "../support/scripts.ts";

test("a train lands what is green together and sends back the one that is not, through kills", {
  tags: "slow",
}, async () => {
  const shared = scratchFolder();
  // Either of #2 and #4 fits, but not both. No test is named for their files, so only the train can tell.
  const sizes = { 1: 0, 2: 6, 3: 0, 4: 6, 5: 0 };
  const script = coding(({ item, brief }) =>
    brief.includes("check is red")
      ? { calls: [["ask", { question: "What now?" }]] }
      : { calls: [["write", { path: `load/${item}`, content: "x".repeat(sizes[item]) }], done()] },
  );
  const fits = `const fs = require("node:fs");
    require("node:test")("the load fits", () => {
      const size = fs.readdirSync("load").reduce((sum, name) => sum + fs.statSync("load/" + name).size, 0);
      require("node:assert").ok(size < 10, "too heavy");
    });`;
  const whole = `echo >> ${shared}/runs; until [ -e ${shared}/go ]; do sleep 0.1; done; node --test`;
  const project = await makeProject({
    script,
    files: { "load/0": "", "test/fits.test.js": fits },
    profile: { checks: { test: whole, test_only: "node --test {files}", slots: 1 }, jail: { caches: [shared] } },
  });
  const { status, run, events } = project;
  const killed = (at) =>
    run(["run", "--until-idle"], {
      node: ["--import", packageFile("test/support/crash-at.js")],
      env: { ...project.env, CRASH_AT: at },
    });
  for (const id of Object.keys(sizes)) project.file(id);

  // The first leaves alone. Its run holds up nobody's own checks, and the rest gather behind it.
  const first = killed("after gate");
  await expect.poll(async () => (await status()).train?.items.length).toBe(5);
  expect((await status()).train).toMatchObject({
    state: "checking",
    runs: [{ through: "1", what: "the whole suite" }],
  });
  expect(await project.pipeline("status")).toContain(
    "Train: #1; running the whole suite on #1; #2, #3, #4, #5 go next",
  );
  writeFiles(shared, { go: "" });
  expect((await first).signal).toBe("SIGKILL");
  const runs = () => readFileSync(join(shared, "runs"), "utf8").length;
  const before = runs();
  expect((await killed("after push-chain")).signal).toBe("SIGKILL");
  expect([project.landed(), runs()], "a green run is not made again").toEqual([["Issue 1 (#1)"], before]);

  const searching = run(["run"]);
  await expect.poll(() => events("effect.started").some(({ effect }) => effect.only)).toBe(true);
  searching.kill("SIGKILL");
  await searching;
  await project.drain();

  expect(project.landed()).toEqual([1, 2, 3, 5].map((id) => `Issue ${id} (#${id})`));
  expect(events("item.moved").filter(({ spends }) => spends)).toMatchObject([{ item: "4", step: "code" }]);
  expect(project.asks.at(-1).brief + project.asks.findLast(({ item }) => item === "4").brief).toContain("too heavy");
  const ended = events("effect.done");
  const green = ended.filter(({ kind, result }) => kind === "gate" && result.complete && !result.part);
  const pushed = events("effect.started").flatMap(({ effect }) =>
    effect.kind === "push-chain" ? effect.chain.links.at(-1).sha : [],
  );
  expect(green.map(({ result }) => result.sha)).toEqual(expect.arrayContaining(pushed));
  expect(await project.pipeline("show", "3")).toMatch(/✓ whole suite/);
});
