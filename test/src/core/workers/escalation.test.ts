import { expect, test } from "vitest";
import { dayOf, noUsage } from "../../../../src/core/usage.ts";
import { parseIssue } from "../../../../src/tracker/markdown.ts";
import { handInTree, makeRun, runWithBusyCoder } from "../../../support/core.ts";

const escalate = ["far/strong", "far/strongest"];
const models = (run) => run.events.flatMap(({ job }) => job?.model ?? []);
const spent = (run, usd) => ({ kind: "usage", day: dayOf(run.now), usage: { ...noUsage(), usd, turns: 1 } });
const settled = { kind: "settled", aborted: true };
const ran = (name, detail, error) => [
  { kind: "tool", name, detail },
  { kind: "result", name, error },
];

/** The coder of #1 hands in a patch, and the tests are red on it. */
function handIn(run, patch, failure) {
  const tree = { base: "base", work: patch, change: { head: patch, patch, files: ["a"], added: 1, removed: 0 } };
  if (run.open("prepare")) run.finish("prepare", { tree: run.state.items[1].tree });
  handInTree(run, tree, failure);
}

test("each model gets its attempts in turn, and is told what failed, before a person is asked", async () => {
  const run = runWithBusyCoder({ run: { escalate, retries: 1 } });
  for (const attempt of ["a", "b"]) handIn(run, attempt, `test ${attempt} fails`);
  expect(run.state.items[1]).toMatchObject({
    note: { text: "test b fails" },
    stepRun: { handedOver: { code: expect.stringMatching(/far\/big .* is red, after 2 attempts[^]*Tried\./) } },
  });
  expect(run.status().queue).toEqual([]);

  for (const attempt of ["c", "d", "e", "f"]) handIn(run, attempt, `test ${attempt} fails`);
  expect(models(run)).toEqual(["far/big", ...escalate].flatMap((model) => [model, model]));
  expect(run.status().queue).toMatchObject([{ kind: "stop" }]);

  await run.call("send-back", { item: "1", note: "Look again." });
  run.file("2");
  expect(models(run).at(-1)).toBe("far/strongest");
});

test("a coder that has used its allowance is escalated ahead of the fallback, but not past the daily cap", async () => {
  const roles = { coder: ["far/big", "near/small"], reviewer: ["far/big"] };
  const run = runWithBusyCoder({ roles, run: { escalate }, budget: { daily_usd: 5 } });
  run.logged("coder-1", spent(run, 5), settled);
  expect(models(run)).toEqual(["far/big"]);
  await run.call("resume", { raiseCap: 10 });
  run.decide();
  expect(models(run)).toEqual(["far/big", "far/strong"]);
  expect(run.log()).toContain("escalated from far/big to far/strong: it reached its cap of $5.00 on this item");
});

test("a provider's fault escalates nothing", () => {
  const run = runWithBusyCoder({ run: { escalate } });
  run.logged("coder-1", { kind: "error", text: "429 insufficient_quota" }, settled);
  run.file("2");
  expect(models(run)).toEqual(["far/big"]);
});

const silent = "`true` failed:\n\nIt exited with 1.";
test.for([
  ["the same failure at another speed", ["a", "x fails in 12 ms"], ["b", "x fails in 9 ms"], true],
  ["the same patch", ["a", silent], ["a", silent], true],
  ["fewer failures", ["a", "2 tests fail"], ["b", "1 tests fail"], false],
  ["a new patch and no output", ["a", silent], ["b", silent], false],
])("a second red with %s", ([, first, second, isStuck]) => {
  const [alone, helped] = [[], escalate].map((list) => runWithBusyCoder({ run: { retries: 5, escalate: list } }));
  for (const run of [alone, helped]) for (const attempt of [first, second]) handIn(run, ...attempt);
  expect(alone.state.items[1].reason ?? "").toMatch(isStuck ? /no progress, after 2 attempts/ : /^$/);
  expect(models(helped).at(-1)).toBe(isStuck ? "far/strong" : "far/big");
});

test("the sixth run of one failing command escalates or stops, unless something was edited in between", () => {
  const again = (run, times, between = ran("read", "a.js", null)) => {
    for (let time = 0; time < times; time++) run.logged("coder-1", ...ran("bash", "make", "no"), ...between);
  };
  const alone = runWithBusyCoder();
  again(alone, 8, ran("edit", "a.js", null));
  again(alone, 5);
  expect(alone.state.items[1].status).toBe("running");
  again(alone, 1);
  expect(alone.state.items[1].reason).toBe("coder-1 ran the same failing command 6 times: `make`");
  expect(alone.state.workers["coder-1"].dismissed).toBe(true);

  const helped = runWithBusyCoder({ run: { escalate } });
  again(helped, 6);
  expect(models(helped)).toEqual(["far/big", "far/strong"]);
});

function runWithIssue(head) {
  const tiers = { big: "far/strongest" };
  const run = makeRun({ settings: { tiers, run: { escalate: ["ollama/Qwen3:8b", ...escalate], retries: 0 } } });
  const edit = (text) => run.record({ type: "issue.seen", issue: parseIssue("1", `---\n${text}\n---\n# One`).issue });
  edit(head);
  return { run, edit };
}

test.for([
  ["model: far/strong", "far/strong"],
  ["Model: BIG", "far/strongest"],
  ["labels: bug, model:strong:high", "far/strong:high"],
  ["labels: model:ollama/qwen3:8b", "ollama/Qwen3:8b"],
  ["model: qwen3:8b:low", "ollama/Qwen3:8b:low"],
  ["labels: model:user", "far/big"],
])("an issue with `%s` starts on %s", ([head, model]) => {
  expect(models(runWithIssue(head).run)).toEqual([model]);
});

test("an issue that names an unknown model asks until it is mended, and is escalated only upward", () => {
  const { run, edit } = runWithIssue("model: far/strnog");
  expect(run.status().queue).toMatchObject([{ item: "1", text: expect.stringMatching(/"far\/strnog".*far\/strong/) }]);
  edit("model: far/strong");
  run.finish("prepare", { tree: { base: "base", work: "base", change: null } });
  handIn(run, "a", "no");
  expect(models(run)).toEqual(escalate);
});
