import { expect, test } from "vitest";
import { runWithBusyCoder } from "../../../support/core.ts";

const worker = "coder-1";
const stop = { type: "item.stopped", item: "1", reason: "stopped by you", by: "person" };
const returned = "Message not delivered: coder-1 was closed before it read this.\n\nUse the other parser.";

function withQueuedTell() {
  const run = runWithBusyCoder();
  run.record({ type: "message.sent", worker, text: "Use the other parser." });
  const { message } = run.open("ring");
  run.finish("ring");
  run.logged(worker, { kind: "taken", message });
  return { run, message };
}

function closeWindows(run) {
  while (run.open("close")) run.finish("close");
}

function failToClose(run) {
  let tries = 0;
  for (; run.open("close") && tries < 100; tries++) {
    run.fail("close", "tmux is stuck");
    run.wait(60_000);
  }
  return tries;
}

test("a window that will not close is given up after five tries, with a notice", () => {
  const run = runWithBusyCoder();
  run.record(stop);
  expect(failToClose(run)).toBe(5);
  expect(run.notices()).toEqual(["The window of coder-1 could not be closed: tmux is stuck\n\nClose it by hand."]);
  expect(run.log()).toContain("needs you: the window of coder-1 could not be closed");
  expect(run.status()).toMatchObject({ workers: [], problems: [] });
  expect(run.decide().wakeAt).toBe(Infinity);
});

test.for([
  ["stopped", () => stop],
  ["abandoned", () => ({ type: "item.closed", item: "1", reason: "abandoned by you" })],
  ["handed over", (assignment) => ({ type: "assignment.handed-over", assignment, reason: "filled its context" })],
])("a queued tell comes back as a notice and a line of the log when its item is %s", ([, ending]) => {
  const { run, message } = withQueuedTell();
  run.record(ending(run.state.workers[worker].assignment));
  expect(run.notices(), "it may still be read until the process has ended").toEqual([]);
  closeWindows(run);
  expect(run.notices()).toEqual([returned]);
  expect(run.log()).toContain("coder-1: message not delivered");
  expect([run.state.messages[message], run.state.workers[worker]]).toEqual([undefined, undefined]);
});

test("a tell that is logged only as its window closes comes back too", () => {
  const { run, message } = withQueuedTell();
  run.record(stop);
  run.logged(worker, { kind: "delivered", message });
  closeWindows(run);
  expect([run.notices(), run.state.workers]).toEqual([[returned], {}]);
});

test("a queued tell comes back when its window is given up", () => {
  const { run } = withQueuedTell();
  run.record(stop);
  failToClose(run);
  expect(run.notices()).toContain(returned);
});

test("a queued tell comes back when its item stops while a hung worker is being restarted", () => {
  const { run } = withQueuedTell();
  run.logged(worker, { kind: "tool", name: "bash", detail: "sleep" });
  run.wait(run.profile.watchdog.tool);
  expect(run.open("close")).toBeDefined();
  run.record(stop);
  closeWindows(run);
  expect([run.notices(), run.state.workers]).toEqual([[returned], {}]);
});

test("a tell is refused while an idle worker is being closed", async () => {
  const run = runWithBusyCoder();
  const ending = { kind: "done", summary: "Done.", residue: null };
  run.record({ type: "assignment.ended", assignment: run.state.workers[worker].assignment, ending });
  run.logged(worker, { kind: "settled", aborted: false });
  run.wait(run.profile.watchdog.park);
  expect(run.open("close")).toBeDefined();
  await expect(run.call("tell", { worker, text: "One more thing." })).rejects.toThrow("coder-1 is being closed");
});
