import { expect, test } from "vitest";
import { checkInputs, trainInputs } from "../../../../src/core/inputs.ts";
import { featureRules } from "../../../../src/rules.ts";
import { runWithBusyCoder } from "../../../support/core.ts";

const started = (run) => run.events.flatMap(({ effect }) => effect?.kind ?? []);

function end(run, ending) {
  const [{ id }] = Object.values(run.state.assignments);
  run.record({ type: "assignment.ended", assignment: id, ending });
}

/** A run in which the change of #1 to these files has green checks, and is under review. */
function underReview(files) {
  const run = runWithBusyCoder({ wiki: { enabled: true }, run: { auto_land: true } });
  const tree = {
    base: "base",
    work: "work",
    change: { head: "head", patch: "patch", files, added: 1, removed: 0 },
    code: { base: "code-base", head: files.includes("a.js") ? "code-head" : null },
    wiki: { dir: "wiki", tip: "tip" },
  };
  end(run, { kind: "done", summary: "Wrote it.", residue: null });
  run.finish("collect", { tree });
  run.finish("check", {
    sha: "head",
    inputs: checkInputs({ profile: run.profile, features: featureRules }, run.state.items[1]),
    exact: true,
    holds: [],
    rungs: [{ name: "tests", result: "green", ms: 1, log: null, note: null }],
    failure: null,
    baseRed: false,
  });
  return { run, tree };
}

function pass(run) {
  run.finish("prepare", { tree: null });
  end(run, { kind: "verdict", verdict: "READY", findings: [] });
}

test("pages alone land by being published, and move nothing on the base", () => {
  const { run, tree } = underReview(["wiki/Home.md"]);
  pass(run);
  run.finish("sync", { tree, conflict: null });
  run.finish("wiki", { sha: "pages" });
  expect(run.state.items[1].landed).toMatchObject({ sha: "pages", place: "the wiki" });
  expect(run.state.pushed).toBeNull();
  expect(started(run).slice(-3)).toEqual(["sync", "wiki", "resolve"]);
});

test("pages are published after their code, and the issue stays open until they are", () => {
  const { run, tree } = underReview(["a.js", "wiki/Home.md"]);
  pass(run);
  run.finish("collect", { tree });
  const [{ joined }] = run.open("chain").items;
  run.finish("chain", { base: "code-base", links: [{ item: "1", joined, sha: "code-head" }], misfits: [] });
  const inputs = trainInputs(run.profile);
  run.finish("gate", { sha: "code-head", part: null, failure: null, log: null, complete: true, inputs });
  expect(started(run)).not.toContain("wiki");
  run.finish("push-chain", { pushed: true });
  run.fail("wiki", "Home.md conflicts with the wiki");
  expect(run.status().items).toMatchObject([{ status: "stopped", reason: expect.stringContaining("conflicts") }]);
  expect(started(run)).not.toContain("resolve");

  run.record({ type: "item.retried", item: "1" });
  run.finish("wiki", { sha: "pages" });
  expect(run.state.items[1]).toMatchObject({ landed: { sha: "code-head" }, wikiCommit: "pages" });
  expect(started(run).slice(-4)).toEqual(["push-chain", "wiki", "wiki", "resolve"]);
});

test("code that is merged by hand takes no unreviewed page to the wiki", () => {
  const { run } = underReview(["a.js", "wiki/Home.md"]);
  run.finish("prepare", { tree: null });
  run.state = { ...run.state, items: { 1: { ...run.state.items[1], landed: { sha: "merged", at: run.now } } } };
  run.record({ type: "item.moved", item: "1", step: "close" });
  expect(started(run)).toContain("resolve");
  expect(started(run)).not.toContain("wiki");
});
