import { expect, test } from "vitest";
import { makeRun } from "../../../support/core.ts";
import { profileOf } from "../../../support/profile.ts";

const targets = [
  { name: "registry", run: "true", on: "release", public: true },
  { name: "pack", run: "true", on: "release" },
  { name: "site", run: "true", on: "release", public: true },
];
const green = { failure: null, log: null };
const red = { failure: "exited with 1", log: null };
const built = (run) => run.events.flatMap(({ effect }) => (effect?.kind === "build" ? effect.target.name : []));

async function answer(run, text) {
  await run.call("answer", { question: run.status().queue[0].id, text });
  run.decide();
}

/** A run in which the release 1.0 has been built and scanned. */
async function scanned(findings, settings = {}) {
  const run = makeRun({ settings: { targets, ...settings } });
  await run.call("release", { name: "1.0" });
  run.decide();
  run.finish("pin", { sha: "first" });
  run.finish("build", green);
  run.finish("scan", { findings });
  return run;
}

test("after a public target fails, trying again repeats none that succeeded, and the name is used up", async () => {
  const run = await scanned([]);
  expect(built(run)).toEqual(["pack"]);
  await answer(run, "publish");
  run.finish("build", green);
  run.finish("build", red);
  expect(run.status().queue).toMatchObject([{ text: expect.stringMatching(/site exited with 1[^]*went out/) }]);
  await expect(run.call("release", { name: "1.0" })).rejects.toThrow("waits for you");

  await answer(run, "try again");
  run.finish("build", green);
  expect(built(run)).toEqual(["pack", "registry", "site", "site"]);
  expect(run.status().queue).toEqual([]);
  await expect(run.call("release", { name: "1.0" })).rejects.toThrow("has been released already");
});

test("after a finding, trying again takes the same commit afresh, and asking again takes the base's tip", async () => {
  const run = await scanned([".env is a private file"]);
  expect(run.status().queue).toMatchObject([{ kind: "stop", text: expect.stringContaining("- .env is a private") }]);
  await answer(run, "try again");
  expect(run.open("pin").sha).toBe("first");
  run.finish("pin", { sha: "first" });
  run.finish("build", green);
  run.finish("scan", { findings: [".env is a private file"] });

  await run.call("release", { name: "1.0" });
  expect(run.status().queue).toEqual([]);
  expect(run.open("pin").sha).toBeNull();
  expect(built(run)).toEqual(["pack", "pack"]);
});

test("a cancelled release publishes nothing, and leaves its name free", async () => {
  const run = await scanned([]);
  await answer(run, "cancel");
  expect([built(run), run.state.release]).toEqual([["pack"], null]);
  expect((await run.call("release", { name: "1.0" })).outcome).toContain("has started");
});

test("a yes holds through a pause, but not for a target that has changed since", async () => {
  const run = await scanned([]);
  run.record({ type: "paused" });
  await answer(run, "publish");
  expect(built(run)).toEqual(["pack"]);
  run.record({ type: "resumed" });
  run.profile = profileOf({ targets: targets.slice(0, 2) });
  run.finish("build", green);
  expect(built(run)).toEqual(["pack", "registry"]);
  expect(run.status().queue).toMatchObject([{ text: expect.stringContaining("target site has changed") }]);
});

test("a dry run stops where it would ask to publish", async () => {
  const run = await scanned([], { tracker: { dry_run: true } });
  const text = expect.stringContaining("dry run: would publish it with registry, site");
  expect(run.status().queue).toMatchObject([{ kind: "stop", text }]);
});

test("pushes during a target's run make one more run, and only a run that fails files a bug", () => {
  const run = makeRun({ settings: { targets: [{ name: "docs", run: "true" }] } });
  const push = (pushed) => {
    run.state = { ...run.state, pushed };
    run.decide();
  };
  for (const sha of ["a", "b", "c"]) push(sha);
  run.finish("build", red);
  run.finish("build-bug", { issue: "1" });
  run.fail("build", "the host is down", { passing: true });
  run.wait(3_600_000);
  run.finish("build", green);
  const started = run.events.flatMap(({ effect }) => (effect?.kind?.startsWith("build") ? (effect.sha ?? "bug") : []));
  expect(started).toEqual(["a", "bug", "c", "c"]);
});
