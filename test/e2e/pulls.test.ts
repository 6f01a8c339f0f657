import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeGitHubProject } from "../support/github/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

async function withPulls({ run = {}, ...rest } = {}) {
  const profile = { tracker: { poll: "200ms" }, run: { land: "pull-request", ...run } };
  const project = await makeGitHubProject({ profile, ...rest });
  const { github } = project;
  github.addIssue();
  const reason = async () => (await project.item(1))?.reason ?? "";
  return {
    ...project,
    says: (text) => expect.poll(reason, { timeout: 40_000 }).toContain(text),
    head: () => github.tip("pipeline/1"),
    briefs: () => project.asks.filter(({ role, step }) => role === "coder" && step === 0).map(({ text }) => text),
    merges: () => github.writes().filter(({ path }) => path.endsWith("/merge")),
    /** Waits until CI has been read a few more times. */
    async polled() {
      const reads = () => github.requests.filter(({ path }) => path.endsWith("/check-runs")).length;
      await expect.poll(reads).toBeGreaterThan(reads() + 2);
    },
    /** Somebody else's commit on a branch, with the files that it has. */
    pushTo(branch) {
      const sha = github.git("commit-tree", `${branch}^{tree}`, "-p", branch, "-m", "By hand");
      github.git("update-ref", `refs/heads/${branch}`, sha);
      return sha;
    },
  };
}

test("a draft merges only on green CI for its exact head, and a failure that flips reaches the coder once", {
  tags: "slow",
}, async () => {
  const mend = Promise.withResolvers();
  const project = await withPulls({
    script: coding(async ({ round }) => {
      if (round === 1) return { calls: [feature(1), done("Adds f1. Fixes #7, @everyone.")] };
      await mend.promise;
      return { calls: [bash("echo '# mended' >> src/f1.sh"), done("Adds f1, mended. Fixes #7.")] };
    }),
  });
  const { github, says, head, briefs, merges, polled } = project;
  github.failAfter(/POST .*\/pulls$/);
  const first = project.run(["run", "--until-idle"]);
  await says("no checks have reported");
  const [pull] = github.pulls;
  expect(github.writes().find(({ path }) => path.endsWith("/pulls")).body).toMatchObject({ draft: true, base: "main" });
  expect(pull.draft).toBe(false);
  expect(pull.body).toContain(`Evidence for ${head()}`);
  expect(pull.body).toContain("review: READY");
  expect(pull.body).not.toMatch(/Fixes #7|@everyone/);

  await polled();
  const [events, requests] = [project.journal().length, github.requests.length];
  await polled();
  expect(github.requests.slice(requests).filter(({ counted, path }) => counted && !path.includes("/issues"))).toEqual(
    [],
  );
  expect(project.journal()).toHaveLength(events);

  const old = head();
  const run = github.addCheckRun(old, {
    name: "build",
    status: "in_progress",
    conclusion: null,
    log: "no such widget",
  });
  await says("waits for CI on pull request #2: build");
  Object.assign(run, { status: "completed", conclusion: "failure" });
  await expect.poll(briefs).toHaveLength(2);
  Object.assign(run, { status: "queued", conclusion: null });
  first.kill("SIGKILL");
  await first;
  Object.assign(run, { status: "completed", conclusion: "failure" });
  const second = project.run(["run", "--until-idle"]);
  mend.resolve();
  await says("no checks have reported");
  expect(head()).not.toBe(old);
  Object.assign(run, { conclusion: "cancelled" });
  github.addStatus(old);
  await polled();
  expect(merges()).toEqual([]);

  // Green on a base that has moved proves nothing.
  const behind = head();
  const moved = project.pushTo("main");
  github.addCheckRun(behind);
  await expect.poll(head).not.toBe(behind);
  await says("no checks have reported");
  const last = head();
  github.addStatus(last, { context: "deploy", state: "pending" });
  github.checkRuns.push({ ...run, id: 1, head_sha: last, conclusion: "failure" });
  github.addCheckRun(last, { name: "build" });
  github.addCheckRun(last, { name: "docs", conclusion: "skipped" });
  await says("#2: deploy");
  github.failAfter(/PUT .*\/merge/);
  github.addStatus(last, { context: "deploy" });

  expect((await second).exitCode).toBe(0);
  expect(merges().map(({ body }) => body)).toMatchObject([{ sha: last, merge_method: "squash" }]);
  expect(github.git("rev-parse", "main^", "main^{tree}")).toBe(github.git("rev-parse", moved, `${last}^{tree}`));
  expect(github.git("log", "-1", "main")).not.toContain("Fixes #7");
  expect(github.pulls).toHaveLength(1);
  expect(head()).toBeUndefined();
  expect(github.issue(1).state).toBe("closed");
  expect(briefs().filter((brief) => brief.includes("no such widget"))).toHaveLength(1);
  expect(briefs()).toHaveLength(2);
  expect((await project.status()).items).toMatchObject([{ status: "closed", landed: github.tip("main") }]);
});

test("allowed reviews reach the coder, protection's refusal is shown, and land --apply returns merged", {
  tags: "slow",
}, async () => {
  const project = await withPulls({
    run: { auto_land: false, ci: false },
    script: coding(({ item, round }) => ({
      calls: [feature(item), bash(`echo "# ${round}" >> src/f${item}.sh`), done()],
    })),
  });
  const { github, briefs, merges } = project;
  github.has.drafts = false;
  github.permissions[github.login] = "admin";
  github.protection.main = { reviews: 1 };
  await project.drain();
  github.addReview(2, { state: "CHANGES_REQUESTED", body: "Mind the gap" });
  github.addReviewComment(2, { body: "Rename this", path: "src/f1.sh" });
  github.addReview(2, { user: "stranger", state: "CHANGES_REQUESTED", body: "A stranger's words" });
  github.addReviewComment(2, { user: "stranger", body: "A stranger's words" });
  await project.drain();
  expect(briefs()).toHaveLength(2);
  expect(briefs()[1]).toMatch(/Mind the gap[^]*src\/f1.sh:1: Rename this/);
  expect(JSON.stringify([project.asks, project.journal()])).not.toContain("A stranger's words");

  const refused = await project.run(["land", "1", "--apply"]);
  expect(refused.stderr).toContain("branch protection on main refuses the merge");
  expect(merges()).toEqual([]);

  project.configure({ run: { merge_as_admin: true } });
  await project.pipeline("retry", "1");
  await project.drain();
  expect(github.pulls[0].merged_at).toBeTruthy();

  github.addIssue();
  await project.drain();
  expect(await project.pipeline("land", "3", "--apply")).toContain(
    `landed on main as ${github.tip("main").slice(0, 10)}`,
  );
  expect(github.pulls[1].merged_at).toBeTruthy();
});

test("our push seen after a crash stops nothing, but a push, a close and a merge by hand are noticed", {
  tags: "slow",
}, async () => {
  const project = await withPulls({
    script: coding(({ round }) => ({ calls: [...(round === 1 ? [feature(1)] : []), done()] })),
  });
  const { github, says, head, briefs } = project;
  const crashed = await project.run(["run"], {
    node: ["--import", packageFile("test/support/crash-at.js")],
    env: { ...project.env, CRASH_AT: "after publish" },
  });
  expect(crashed.signal).toBe("SIGKILL");
  void project.run(["run"]);
  await says("no checks have reported");
  expect(project.events("item.stopped")).toEqual([]);

  github.addStatus(head(), { state: "failure", description: "the runner is down" });
  await says("the coder changed nothing");
  expect(briefs().filter((brief) => brief.includes("the runner is down"))).toHaveLength(1);
  github.addStatus(head(), { state: "pending" });
  await project.call("retry", { item: "1" });
  await says("waits for CI");

  const ours = head();
  const theirs = project.pushTo("pipeline/1");
  await says(`somebody else pushed ${theirs.slice(0, 10)}`);
  expect(head()).toBe(theirs);
  github.git("update-ref", "refs/heads/pipeline/1", ours);
  await project.call("retry", { item: "1" });
  await says("waits for CI");

  github.edit(2, { state: "closed" });
  await says("closed without a merge");
  github.git("update-ref", "refs/heads/main", ours);
  github.edit(2, { merged_at: new Date().toISOString(), merge_commit_sha: ours });
  await says(`landed on main as ${ours.slice(0, 10)}`);
  expect(project.merges()).toEqual([]);
});

test("doctor says whether branch protection closes the gap before a merge", async () => {
  const { github, pipeline } = await withPulls();
  expect(await pipeline("doctor")).toContain("branch protection: a gap is open");
  github.protection.main = { strict: true, checks: ["ci"] };
  expect(await pipeline("doctor")).toContain("main takes only branches that are up to date");
});

test("it waits for the base's checks until they are overdue, for required ones, an approval and the merge queue", {
  tags: "slow",
}, async () => {
  const project = await withPulls();
  const { github, says, head, merges } = project;
  github.addCheckRun(github.tip("main"), { name: "deploy" });
  const first = project.run(["run"]);
  await says("no checks have reported");
  github.addCheckRun(head(), { name: "quick" });
  await says("deploy has not reported. What ran on the base is given");
  await project.pipeline("down");
  await first;

  github.protection.main = { reviews: 1, queue: true };
  project.configure({ run: { ci_wait: "1ms" } });
  await project.drain();
  expect(await project.pipeline("log")).toContain("goes on without deploy");
  expect(await project.item(1)).toMatchObject({ status: "waiting", reason: expect.stringContaining("an approval") });

  const required_status_checks = [{ context: "slow" }];
  github.rules.main = [{ type: "required_status_checks", parameters: { required_status_checks } }];
  github.addReview(2, { state: "APPROVED" });
  const second = project.run(["run", "--until-idle"]);
  await says("slow has not reported, which branch protection requires");
  expect(project.events("item.stopped")).toEqual([]);
  github.addCheckRun(head(), { name: "slow" });
  await says("waits in the merge queue");
  expect(github.mergeQueue).toEqual([2]);
  github.mergeByHand(2);
  expect((await second).exitCode).toBe(0);
  expect(merges()).toEqual([]);
  expect(await project.item(1)).toMatchObject({ status: "closed", landed: github.tip("main") });
});
