import { expect, onTestFinished, test } from "vitest";
import { issueKey } from "../../../../src/core/inputs.ts";
import { mayGoToCi } from "../../../../src/features/ci/reviewed.ts";
import { runOnCi } from "../../../../src/features/ci/run.ts";
import { judgeFor } from "../../../../src/features/ci/verdict.ts";
import { baseWatcher } from "../../../../src/features/ci/watch.ts";
import { commit } from "../../../../src/git/commits.ts";
import { openMirror } from "../../../../src/git/mirror.ts";
import { send } from "../../../../src/git/push.ts";
import { makeRun } from "../../../support/core.ts";
import { profileFor } from "../../../support/github/profile.ts";
import { serveGitHub } from "../../../support/github/server.ts";
import { profileOf } from "../../../support/profile.ts";
import { makeProject } from "../../../support/project.ts";

const minute = 60_000;

test.for([
  ["a green that has stood for one more look", { checks: { unit: "green" } }, ["waiting", "green", "green", "green"]],
  ["a red, though others run", { checks: { unit: "red", lint: "pending" } }, ["red", "red", "red", "red"]],
  [
    "a green with nothing to expect",
    { checks: { lint: "green" }, isKnown: false },
    ["waiting", "waiting", "green", "green"],
  ],
  [
    "a green without a usual check",
    { checks: { lint: "green" }, usual: ["unit"] },
    ["waiting", "waiting", "green", "green"],
  ],
  [
    "a green without a required one",
    { checks: { lint: "green" }, required: ["unit"] },
    ["waiting", "waiting", "lost", "lost"],
  ],
  ["only a skipped check", { checks: { unit: "skipped" } }, ["waiting", "waiting", "lost", "lost"]],
  [
    "a check that never ends",
    { checks: { lint: "green", unit: "pending" } },
    ["waiting", "waiting", "waiting", "lost"],
  ],
  ["a cancelled check", { checks: { lint: "green", unit: "cancelled" } }, ["lost", "lost", "lost", "lost"]],
])("%s is judged at once, after a second, after ci_wait and after the timeout", ([, given, wanted]) => {
  const judge = judgeFor(profileOf({}));
  const checks = Object.entries(given.checks).map(([name, state]) => ({ name, state }));
  const reading = { required: [], usual: [], isKnown: true, ...given, checks };
  expect([0, 1000, 10 * minute, 30 * minute].map((now) => judge(reading, now).state)).toEqual(wanted);
});

test("a job that follows a long one is waited for", () => {
  const judge = judgeFor(profileOf({}));
  const at = (now, state) =>
    judge({ checks: [{ name: "build", state }], required: [], usual: ["unit"], isKnown: true }, now).state;
  expect([at(0, "pending"), at(20 * minute, "green")]).toEqual(["waiting", "waiting"]);
});

test("a reviewed change to a protected path goes to CI only once a person has approved that very patch", () => {
  const run = makeRun();
  run.file("1");
  const item = {
    ...run.state.items[1],
    tree: { change: { head: "h", patch: "p" } },
    checks: { h: { exact: true, holds: [{ file: ".github/workflows/ci.yml" }] } },
  };
  const verdicts = [{ step: "review", task: "review", patch: "p", verdict: "READY", issue: issueKey(item.issue) }];
  const goes = (more) => mayGoToCi(run.profile, { ...item, ...more });
  expect([
    goes({ verdicts }),
    goes({ verdicts, approved: ["holds other"] }),
    goes({ approved: ["holds p"] }),
    goes({ verdicts, approved: ["holds p"] }),
  ]).toEqual([false, false, false, true]);
});

/** The real rules and a real mirror, with GitHub's stand-in. `land` pushes one commit for each of some items. */
async function onGitHub() {
  const [project, github] = await Promise.all([makeProject(), serveGitHub()]);
  onTestFinished(github.close);
  github.remote = project.remote;
  const { tracker, root } = profileFor(github);
  const run = makeRun({ settings: { checks: { test: "true", on: "ci" } } });
  Object.assign(run.profile, { tracker, root, project: { base: "integration", remote: project.remote } });
  const mirror = await openMirror(`${project.scratch}/mirror.git`, run.profile);
  async function fetch() {
    const { tip, branches } = await mirror.fetch();
    run.append([{ type: "branches.seen", branches }]);
    return tip;
  }
  const failedTasks = [];
  const context = {
    project: { profile: run.profile, mirror },
    get state() {
      return run.state;
    },
    append: (events) => run.record(...events),
    fetch,
    inBackground: (task, work) => work().catch(() => failedTasks.push(task)),
  };
  const on = (parent, name) => commit(mirror, `${parent}^{tree}`, [parent], name);
  async function land(...ids) {
    const base = await fetch();
    let sha = base;
    run.now += minute;
    for (const id of ids) {
      sha = await on(sha, id);
      run.append([
        { type: "issue.seen", issue: run.issue(id) },
        { type: "effect.started", effect: { kind: "push", item: id, sha, onto: base } },
      ]);
      run.append([
        { type: "effect.done", effect: run.open("push").id, kind: "push", result: { pushed: true } },
        { type: "item.closed", item: id, reason: "landed" },
      ]);
    }
    await mirror.push(sha, base);
    return fetch();
  }
  const entries = () => Object.values(run.state.queue).filter(({ type }) => type === "red-ci");
  return { run, github, context, on, land, entries, failedTasks, look: baseWatcher(context) };
}

test("a commit of no reviewed item is not pushed", async () => {
  const { context, github, on } = await onGitHub();
  const sha = await on(await context.fetch(), "Unseen");
  await expect(runOnCi(context, { id: "e1", sha }, new AbortController().signal)).rejects.toThrow("is not reviewed");
  expect(github.git("for-each-ref", "refs/heads/pipeline")).toBe("");
});

test("a commit is not green without a check that ran on the base, unless the profile calls that optional", async () => {
  const { run, context, github, on, land } = await onGitHub();
  const base = await land("1");
  const sha = await on(base, "Next");
  await send(context.project.mirror, [{ ref: "refs/heads/pipeline/ci/earlier", to: sha }]);
  run.append([{ type: "ci.asked", run: "e0", sha, branch: "pipeline/ci/earlier" }]);
  for (const name of ["lint", "unit"]) github.addCheckRun(base, { name });
  github.addCheckRun(sha, { name: "lint" });
  run.profile.run.ci_wait = run.profile.tracker.poll = 1;
  const outcome = () => runOnCi(context, { id: "e1", sha }, new AbortController().signal);
  await expect(outcome()).rejects.toThrow(/^unit ran on the base, but did not report .*run\.ci_optional/);
  run.profile.run.ci_optional = ["unit"];
  expect(await outcome()).toMatchObject({ output: "CI is green on lint." });
});

test("a run outlasts a few failed reads of its checks, and fails once they go on for checks.timeout", async () => {
  const { run, context, github, on, land, failedTasks } = await onGitHub();
  const sha = await on(await land("1"), "Next");
  const branch = `pipeline/ci/${sha.slice(0, 10)}-e1`;
  await send(context.project.mirror, [{ ref: `refs/heads/${branch}`, to: sha }]);
  run.append([{ type: "ci.asked", run: "e1", sha, branch }]);
  github.addCheckRun(sha, { name: "lint" });
  run.profile.run.ci_wait = run.profile.tracker.poll = 1;
  run.profile.checks.timeout = 3;
  const afterRefusals = (times) => {
    github.faults.push({ pattern: new RegExp(`${sha}/check-runs`), status: 403, message: "Not for this token", times });
    return runOnCi(context, { id: "e1", sha }, new AbortController().signal);
  };
  expect(await afterRefusals(2)).toMatchObject({ output: "CI is green on lint." });
  expect(failedTasks).toEqual(["reading CI", "reading CI"]);
  await expect(afterRefusals(3)).rejects.toThrow("Not for this token");
});

test("the first red push is the one to revert, and the base is held until the red check itself has passed", async () => {
  const { run, github, land, entries, look } = await onGitHub();
  github.addCheckRun(await land("1"));
  const red = await land("2", "3");
  github.addCheckRun(await land("4"), { status: "queued" });
  await look();
  expect(entries()).toEqual([]);

  github.addCheckRun(red, { name: "deploy", conclusion: "failure", log: "no such host" });
  await look();
  await look();
  expect(entries()).toMatchObject([{ text: expect.stringMatching(/undoes #2, #3\.[^]*no such host/) }]);
  await run.call("answer", { question: entries()[0].id, text: "revert" });
  const reverts = Object.values(run.state.items).filter(({ reverts }) => reverts);
  expect([reverts.map(({ id }) => id), entries()]).toEqual([["revert-3", "revert-2"], []]);
  run.record(...reverts.map(({ id }) => ({ type: "item.closed", item: id, reason: "abandoned" })));
  expect(entries(), "it asks again").toHaveLength(1);

  const tip = github.tip("integration");
  github.addCheckRun(tip);
  await look();
  await look();
  expect(entries()).toHaveLength(1);
  github.addCheckRun(tip, { name: "deploy" });
  for (let count = 0; count < 3; count++) await look();
  expect([entries(), run.state.ci.red]).toEqual([[], null]);
});

test("a check that a person has waved through stops nothing until it has passed again", async () => {
  const { run, github, land, entries, look } = await onGitHub();
  async function push(id, conclusion) {
    github.addCheckRun(await land(id), { name: "deploy", conclusion });
    await look();
    return entries().length;
  }
  expect(await push("1", "failure")).toBe(1);
  await run.call("answer", { question: entries()[0].id, text: "land anyway" });
  expect([await push("2", "failure"), await push("3", "success"), await push("4", "failure")]).toEqual([0, 0, 1]);
});
