import { expect, test } from "vitest";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject } from "../support/project.ts";
import { honest } from "../support/scripts.ts";

const never = () => new Promise(() => {});

/** Another machine on the same repository. */
function beside({ github, remote }, tracker, run = {}) {
  const shared = { kind: "github", repo: github.repo, api_url: github.url, allowed_users: ["maintainer"], ...tracker };
  return makeProject({ profile: { project: { remote }, tracker: shared, run }, env: { GITHUB_TOKEN: github.token } });
}

const claimOn = ({ github }, id) => JSON.parse(github.git("log", "-1", "--format=%B", `refs/pipeline/claims/${id}`));

test("three supervisors share 12 issues, one is killed midway, and each issue lands once", {
  tags: "slow",
}, async () => {
  const tracker = { lease: "15s", poll: "1s" };
  const script = (ask) => (ask.role === "reviewer" ? never() : honest(ask));
  const doomed = await makeGitHubProject({ script, profile: { tracker } });
  const others = [await beside(doomed, tracker), await beside(doomed, tracker)];
  const { github } = doomed;
  const ids = Array.from({ length: 12 }, () => github.addIssue().number);
  const [victim] = [doomed, ...others].map((machine) => machine.run(["run"]));

  const review = () => doomed.asks.find(({ role }) => role === "reviewer");
  await expect.poll(review, { timeout: 90_000 }).toBeDefined();
  const orphan = String(review().item);
  const { holder } = claimOn(doomed, orphan);
  victim.kill("SIGKILL");

  // On a busy machine a lease this short can run out, which only passes its item on.
  const stops = () => others.flatMap((machine) => machine.events("item.stopped")).filter(({ external }) => !external);
  const left = () => github.issues.filter(({ state }) => state === "open");
  await expect.poll(() => left().length === 0 || stops().length > 0, { timeout: 200_000 }).toBe(true);
  expect([stops(), left()]).toEqual([[], []]);
  expect(doomed.landed().toSorted()).toEqual(ids.map((id) => `Issue ${id} (#${id})`).toSorted());
  const heirs = others.flatMap((machine) => machine.events("claim.seen")).filter(({ inherited }) => inherited?.tree);
  expect(heirs.find(({ item }) => item === orphan).inherited.tree.change.files).toContain(`src/f${orphan}.sh`);
  expect(github.commentsOn(orphan).some(({ body }) => body.includes(holder))).toBe(true);
  for (const machine of others) {
    await expect
      .poll(async () => (await machine.status()).items.filter(({ status }) => status !== "closed"))
      .toEqual([]);
    const { items, queue } = await machine.status();
    expect(queue).toEqual([]);
    expect(items.some(({ landed }) => landed)).toBe(true);
  }
});

test("an asking item keeps its claim, and one that has lost it lands nothing and keeps its work", {
  tags: "slow",
}, async () => {
  const tracker = { lease: "6s", poll: "1s" };
  const first = await makeGitHubProject({ profile: { tracker, run: { auto_land: false } } });
  const second = await beside(first, tracker);
  const { github } = first;
  github.addIssue();
  const sleeper = first.run(["run"]);
  await expect.poll(() => first.events("entry.opened").some(({ entry }) => entry.kind === "land")).toBe(true);
  const { holder, expires } = claimOn(first, 1);
  await expect.poll(() => claimOn(first, 1).expires > expires).toBe(true);

  void second.run(["run"]);
  await expect.poll(async () => (await second.item(1))?.reason).toContain(`claimed by supervisor ${holder} until`);
  expect(await second.item(1)).toMatchObject({ status: "queued" });

  sleeper.kill("SIGSTOP");
  try {
    await expect.poll(() => claimOn(first, 1).holder).not.toBe(holder);
  } finally {
    sleeper.kill("SIGCONT");
  }
  await expect.poll(async () => (await first.item(1)).reason).toContain("its claim was lost");
  await expect.poll(() => claimOn(first, 1).state).toBe("finished");
  await expect.poll(() => first.item(1)).toMatchObject({ status: "closed", landed: null });
  expect(first.landed()).toEqual(["Issue 1 (#1)"]);
  await expect
    .poll(() => first.events("effect.done").find(({ kind }) => kind === "clean")?.result.kept)
    .toContain("not landed");
});

test("a finished issue is not done again from a stale list, but is once it is reopened", async () => {
  const project = await makeGitHubProject({ script: never, profile: { tracker: { lease: "6s", poll: "1s" } } });
  const { github } = project;
  github.addIssue();
  await project.pipeline("pause");
  void project.run(["run"]);
  await expect.poll(async () => (await project.item(1))?.reason).toContain("paused");

  github.stale = true;
  github.issue(1).state = "closed";
  const now = new Date().toISOString();
  const finished = JSON.stringify({ holder: "other", state: "finished", since: now, expires: now, follows: "nothing" });
  github.git("update-ref", "refs/pipeline/claims/1", github.git("commit-tree", "main^{tree}", "-m", finished));
  await project.pipeline("resume");
  await expect.poll(async () => (await project.item(1)).reason).toContain("closed under the claim of supervisor other");
  expect(project.events("item.moved")).toEqual([]);

  github.edit(1, { state: "open" });
  await expect.poll(() => claimOn(project, 1)).toMatchObject({ state: "held", follows: "finished" });
});

test("after a death in the instant of a merge, another machine only closes the issue", { tags: "slow" }, async () => {
  const tracker = { poll: "200ms" };
  const run = { land: "pull-request", ci: false };
  const doomed = await makeGitHubProject({ profile: { tracker, run } });
  const heir = await beside(doomed, tracker, run);
  const { github } = doomed;
  github.addIssue();
  const victim = doomed.run(["run"]);
  const merge = github.routes["PUT ~/pulls/:number/merge"];
  github.routes["PUT ~/pulls/:number/merge"] = (request) => {
    victim.kill("SIGKILL");
    return merge(request);
  };
  await victim;
  const merged = github.tip("main");
  expect([github.issue(1).state, github.issue(2).merge_commit_sha]).toEqual(["open", merged]);
  // The forge deletes the merged branch, and the lease runs out.
  github.git("update-ref", "-d", "refs/heads/pipeline/1");
  const expired = JSON.stringify({ ...claimOn(doomed, 1), expires: new Date(0).toISOString() });
  github.git("update-ref", "refs/pipeline/claims/1", github.git("commit-tree", "main^{tree}", "-m", expired));

  await heir.drain();
  expect(heir.asks).toEqual([]);
  expect([github.issue(1).state, github.pulls.length, github.tip("main")]).toEqual(["closed", 1, merged]);
  expect(github.commentsOn(1).at(-1).body).toContain(merged.slice(0, 7));
  expect(claimOn(doomed, 1).state).toBe("finished");
});
