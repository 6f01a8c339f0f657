import { expect, test } from "vitest";
import { cited } from "../../../../src/features/manager/rulings.ts";
import { deliver, runWithBusyCoder } from "../../../support/core.ts";
import { profileOf } from "../../../support/profile.ts";

const settled = (aborted = false) => ({ kind: "settled", aborted });
const all = (run, wanted) => run.events.filter(({ type }) => type === wanted);

/** A run with an idle manager, in which the coder of #1 is at work. */
function runWithManager() {
  const run = runWithBusyCoder();
  run.profile = profileOf({ roles: { ...run.profile.roles, manager: ["far/big"] } });
  run.decide();
  run.finish("open", { pane: "%2", pid: 2 });
  run.logged("manager", { kind: "ready" });
  return run;
}

function ask(run) {
  const [{ id }] = Object.values(run.state.assignments);
  run.record({ type: "assignment.asked", assignment: id, call: "c1", question: "Which?", options: [], held: true });
}

test.for([
  ["left it to you", (run) => run.logged("manager", settled())],
  ["was cut off", (run) => run.logged("manager", settled(true))],
  ["failed: 400 no such tool", (run) => run.logged("manager", { kind: "error", text: "400 no such tool" }, settled())],
  ["exited with 1", (run) => run.record({ type: "worker.exited", worker: "manager", exit: "exited with 1" })],
  ["took too long", (run) => run.wait(run.profile.watchdog.silence + 1)],
])("a question goes on to the person when the manager %s", ([reason, goWrong]) => {
  const run = runWithManager();
  ask(run);
  deliver(run, "manager");
  expect(run.status().queue).toEqual([]);
  goWrong(run);
  expect(all(run, "manager.passed")).toMatchObject([{ reason }]);
  expect(run.status().queue).toMatchObject([{ kind: "question", text: "Which?" }]);
  expect(all(run, "manager.asked")).toHaveLength(1);
});

test("during a pause the manager is not asked, and the person gets the question at once", () => {
  const run = runWithManager();
  run.record({ type: "paused" });
  ask(run);
  expect(all(run, "manager.asked")).toEqual([]);
  expect(run.status().queue).toMatchObject([{ kind: "question" }]);
});

test("an idle manager is dismissed once the profile has none", () => {
  const run = runWithManager();
  expect(all(run, "worker.dismissed")).toEqual([]);
  run.profile = profileOf({});
  run.decide();
  expect(all(run, "worker.dismissed")).toMatchObject([{ worker: "manager", reason: "is no longer needed" }]);
});

test.for([
  ["Never use floats for money.", "rulings.md:1"],
  ["never  use floats for money", "rulings.md:1"],
  ["Round half up.", "rulings.md:2"],
  ["use floats for money", undefined],
  ["Never use floats for money. Or do.", undefined],
  ["...", undefined],
])("the quote %j cites %s", ([quote, source]) => {
  const lines = ["- Never use floats for money.", "12. Round half up.", "---"];
  const rulings = lines.map((text, index) => ({ text, source: `rulings.md:${index + 1}` }));
  expect(cited(rulings, quote)?.source).toBe(source);
});
