import { expect, test } from "vitest";
import { makeRun } from "../../support/core.ts";

const outage = { passing: true };

/** Fails an effect each time that it is started, up to some number of times. Gives the delays, in seconds. */
function keepFailing(run, kind, most, how) {
  const delays = [];
  while (run.open(kind) && delays.length < most) {
    run.fail(kind, "no route", how);
    const { retryAt } = run.events.findLast(({ type }) => type === "effect.failed");
    if (retryAt === null) break;
    delays.push((retryAt - run.now) / 1000);
    run.wait(retryAt - run.now - 1);
    expect(run.open(kind), "it is not tried again early").toBeUndefined();
    run.wait(1);
  }
  return delays;
}

test("stop-item: an error stops the item", () => {
  const run = makeRun();
  run.file("1");
  run.fail("prepare", "set-up fails");
  expect(run.status()).toMatchObject({
    items: [{ status: "stopped", reason: "code: set-up fails" }],
    queue: [{ item: "1", options: ["retry", "abandon"] }],
  });
});

test("stop-item: an outage is tried again at growing intervals, and flags the item once it has gone on for long", () => {
  const run = makeRun();
  run.file("1");
  run.finish("open", { pane: "%1", pid: 1 });
  run.logged("coder-1", { kind: "ready" });
  expect(keepFailing(run, "prepare", 11, outage)).toEqual([2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 300]);
  expect(run.notices()).toEqual([]);
  run.fail("prepare", "no route", outage);
  expect(run.notices()).toEqual(["still failing: no route"]);
  expect(run.status().items).toMatchObject([{ status: "waiting", reason: expect.stringContaining("no route") }]);
});

test.for([
  ["an outage after twelve tries", outage, 11],
  ["any other error at once", {}, 0],
])("back-off: the rule that asked reports %s", ([, how, retries]) => {
  const run = makeRun({ settings: { targets: [{ name: "package", run: "true", on: "release" }] } });
  run.record({ type: "release.asked", name: "1.0" });
  expect(keepFailing(run, "pin", 100, how)).toHaveLength(retries);
  expect(run.status()).toMatchObject({
    queue: [{ text: expect.stringContaining("The release 1.0 has stopped: no route") }],
    problems: [],
  });
  expect(run.decide().wakeAt).toBe(Infinity);
});

test.for([
  ["an outage", outage, 2, 300],
  ["any other error", {}, 900, 900],
])("tell-person: %s shows in status, and is tried again until it works", ([, how, first, last]) => {
  const run = makeRun({ settings: { tracker: { kind: "github", repo: "some/project" } } });
  run.append([{ type: "paused" }]);
  run.file("1");
  run.record({ type: "item.stopped", item: "1", reason: "stopped by you", by: "person" });
  const delays = keepFailing(run, "write-back", 30, how);
  expect([delays.length, delays[0], delays.at(-1)]).toEqual([30, first, last]);
  run.fail("write-back", "no route", how);
  expect(run.status().problems).toMatchObject([{ task: "write-back 1", error: "no route" }]);
  run.wait(last * 1000);
  run.finish("write-back", { written: true });
  expect(run.status()).toMatchObject({ problems: [], queue: [] });
});

test("tell-person: a failure shows from its first time, during each try too, and in the queue once it has gone on for long", () => {
  const run = makeRun({ settings: { tracker: { kind: "github", repo: "some/project" } } });
  run.append([{ type: "paused" }]);
  run.file("1");
  run.record({ type: "item.stopped", item: "1", reason: "stopped by you", by: "person" });
  // So that, by the real clock, no retry is still to come.
  run.now -= 7_200_000;
  const earlier = new Date(run.now).toISOString();
  keepFailing(run, "write-back", 11, outage);
  expect(run.open("write-back")).toBeDefined();
  expect([run.status().problems, run.notices()]).toEqual([
    [{ task: "write-back 1", error: "no route", since: earlier }],
    [],
  ]);
  keepFailing(run, "write-back", 5, outage);
  expect(run.notices()).toEqual([expect.stringMatching(/^"write-back 1" keeps failing[^]*no route$/)]);
  run.finish("write-back", { written: true });
  expect(run.notices()).toEqual([]);
});

test("a tree that cannot be removed is tried five times, and then shows in status until `clean` is asked for", () => {
  const run = makeRun();
  run.append([{ type: "paused" }]);
  run.file("1");
  run.record({ type: "item.closed", item: "1", reason: "abandoned by you" });
  expect(keepFailing(run, "clean", 100)).toHaveLength(4);
  expect(run.status().problems).toMatchObject([{ task: "removing the tree of #1", error: "no route" }]);
  run.record({ type: "clean.asked" });
  expect([run.open("clean")?.item, run.status().problems]).toEqual(["1", []]);
});
