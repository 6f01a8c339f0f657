import { expect, test } from "vitest";
import { makeRun } from "../../../support/core.ts";

test("a restarted worker is not held up by the brief of an assignment that has ended", () => {
  const worker = "coder-1";
  const run = makeRun();
  function start() {
    run.finish("open", { pane: "%1", pid: 1 });
    run.logged(worker, { kind: "ready" });
  }
  const prepare = () => run.finish("prepare", { tree: { base: "base", work: "base", change: null } });
  run.file("1");
  prepare();
  start();
  run.finish("ring");
  const ending = { kind: "unfinished", reason: "it went idle" };
  run.record({ type: "assignment.ended", assignment: run.state.workers[worker].assignment, ending });
  prepare();
  run.finish("ring");

  run.record({ type: "worker.exited", worker, exit: "was killed" });
  run.wait(1000);
  start();
  const { body } = run.state.messages[run.open("ring").message];
  expect(body).toEqual({ brief: run.state.workers[worker].assignment });
});
