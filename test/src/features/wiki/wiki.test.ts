import { expect, test } from "vitest";
import { checkTrain, passReview, runUnderReview } from "../../../support/core.ts";

const started = (run) => run.events.flatMap(({ effect }) => effect?.kind ?? []);

function underReview(files) {
  const code = { base: "code-base", head: files.includes("a.js") ? "code-head" : null };
  const run = runUnderReview({ wiki: { enabled: true } }, files, { code, wiki: { dir: "wiki", tip: "tip" } });
  return { run, tree: run.state.items[1].tree };
}

test("pages alone land by being published, and move nothing on the base", () => {
  const { run, tree } = underReview(["wiki/Home.md"]);
  passReview(run);
  run.finish("sync", { tree, conflict: null });
  run.finish("wiki", { sha: "pages" });
  expect(run.state.items[1].landed).toMatchObject({ sha: "pages", place: "the wiki" });
  expect(run.state.pushed).toBeNull();
  expect(started(run).slice(-3)).toEqual(["sync", "wiki", "resolve"]);
});

test("pages are published after their code, and the issue stays open until they are", () => {
  const { run, tree } = underReview(["a.js", "wiki/Home.md"]);
  passReview(run);
  run.finish("collect", { tree });
  checkTrain(run, "code-base", "code-head");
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
