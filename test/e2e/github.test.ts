import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { loadProfile } from "../../src/profile/load.ts";
import { makeGitHubProject } from "../support/github/project.ts";
import { writeFiles } from "../support/project.ts";
import { bash, coding, done, feature, honest } from "../support/scripts.ts";

const profile = { tracker: { poll: "100ms" } };
const said = (github, number) =>
  github
    .commentsOn(number)
    .map(({ body }) => body)
    .filter((body) => !body.startsWith("Claimed"));

/** Waits until the supervisor has read the whole list some more times. */
async function polls(github, count) {
  const seen = () => github.requests.filter(({ path, query }) => path.endsWith("/issues") && query.page === "1").length;
  const wanted = seen() + count + 1;
  await expect.poll(seen).toBeGreaterThanOrEqual(wanted);
}

test("a stranger's issue is rewritten, asked about, landed and closed, and no stranger's word reaches a model", async () => {
  const question = ["ask", { question: "Which format, @everyone?", options: ["CSV", "JSON lines"] }];
  const work = [bash("env; git config -l"), feature(2), done("Fixes #1, thanks @someone.")];
  const project = await makeGitHubProject({
    profile: { tracker: { poll: "100ms", allowed_users: ["maintainer", "reader"] } },
    script: coding((ask) => ({
      calls: ask.text === ask.brief ? [question] : ask.step === 0 ? work.slice(0, 1) : work.slice(1),
    })),
  });
  const { github } = project;
  github.permissions.reader = "read";
  github.addIssue({ title: "STRANGE title", body: "STRANGE body", user: "reader" });
  await project.drain();
  expect(github.issue(1).labels).toContain("from-user");
  expect(await project.status()).toMatchObject({ items: [], queue: [{ id: "q1", kind: "triage" }] });

  github.failAfter(/POST .*\/issues$/);
  expect(await project.pipeline("answer", "q1", "Export\nAdd an export.")).toContain("#2");
  expect(github.issues.slice(1)).toMatchObject([{ title: "Export", body: expect.stringContaining("Reported in #1.") }]);
  github.addComment(2, "STRANGE comment", "stranger");
  github.addComment(2, "> STRANGE comment\n\nKeep it small.");
  github.failAfter(/POST .*\/comments$/);
  await project.drain();
  expect(project.asks[0].brief).toContain("Keep it small.");
  expect(said(github, 2).slice(2)).toEqual([
    expect.stringMatching(/Which format[^]*2\. JSON lines[^]*scripted\/coder/),
  ]);
  expect(github.issue(2).labels).toEqual(["pipeline", "pipeline:needs-you"]);

  github.addComment(2, "STRANGE answer", "stranger");
  github.addComment(2, "2", github.login);
  await project.drain();
  expect(project.asks[1].text).toContain("JSON lines");
  expect(project.landed()).toEqual(["Export (#2)"]);
  expect(github.issue(2)).toMatchObject({ state: "closed", labels: ["pipeline"] });
  const ours = said(github, 2).slice(5);
  expect(ours.map((body) => body.split(" ")[0]).sort()).toEqual(["Checked", "Landed", "Reviewed"]);
  expect(said(github, 1)).toEqual([expect.stringContaining(github.tip("integration").slice(0, 10))]);
  expect((await project.status()).queue).toEqual([]);

  const published = [...said(github, 2), github.git("log", "integration")].join("\n");
  expect(published).not.toMatch(/@everyone|@someone|Fixes #1/);
  const seen = JSON.stringify(project.asks) + readFileSync(project.paths.journal, "utf8");
  expect(seen).not.toContain("STRANGE");
  expect(seen).not.toContain(github.token);
});

test("a stop outlasts an outage, its label resumes the item, and a stale list starts nothing twice", {
  tags: "slow",
}, async () => {
  let willing = false;
  const project = await makeGitHubProject({
    profile: { ...profile, run: { retries: 1 } },
    script: coding((ask) => {
      if (willing) return honest(ask);
      github.outage = project.asks.length === 2;
      return { calls: [feature(1, "wrong"), done()] };
    }),
  });
  const { github } = project;
  github.addIssue({ milestone: github.addMilestone("v1").title });
  github.addIssue({ title: "Parent" });
  github.subIssues[2] = [1];
  await project.pipeline("up");
  await expect.poll(() => project.item(1)).toMatchObject({ status: "stopped" });
  github.outage = false;
  await expect.poll(() => github.issue(1).labels).toEqual(["pipeline", "pipeline:stopped"]);
  expect(said(github, 1)).toEqual([expect.stringMatching(/^Stopped at checks[^]*remove the label/)]);

  willing = true;
  github.edit(1, { labels: ["pipeline"] });
  await expect.poll(() => project.item(1)).not.toMatchObject({ status: "stopped" });
  github.stale = true;
  await expect.poll(() => project.item(1)).toMatchObject({ status: "closed" });
  await polls(github, 3);
  expect(await project.item(1)).toMatchObject({ status: "closed" });
  expect(project.landed()).toHaveLength(1);

  github.stale = false;
  await expect.poll(async () => (await project.status()).queue).toHaveLength(2);
  for (const { id } of (await project.status()).queue) await project.call("answer", { question: id, text: "close" });
  expect([github.issue(2).state, github.milestones[0].state]).toEqual(["closed", "closed"]);
});

test("an issue is read again before work, and one that lost its label is stopped and never written to", async () => {
  const project = await makeGitHubProject({ profile: { tracker: { poll: "1h" } } });
  const { github } = project;
  github.addIssue();
  await project.pipeline("pause");
  await project.pipeline("up");
  github.edit(1, { labels: [] });
  await project.call("resume");
  await expect
    .poll(() => project.item(1))
    .toMatchObject({ status: "stopped", reason: expect.stringContaining("withdrawn") });
  expect([project.asks, github.writes()]).toEqual([[], []]);
});

test("every page is read, an idle hour is free, and a rate limit is waited out with the data marked stale", {
  tags: "slow",
}, async () => {
  const project = await makeGitHubProject({ profile: { tracker: { poll: "5ms", skip_labels: ["wontfix"] } } });
  const { github } = project;
  for (let count = 0; count < 500; count++) {
    github.addIssue();
    if (count % 10 === 0) github.addPull({ labels: ["pipeline"], head: "main" });
  }
  github.addIssue({ labels: ["pipeline", "WontFix"] });
  github.addIssue({ labels: [] });
  github.blockedBy[3] = [1];
  await project.pipeline("pause");
  await project.pipeline("up");
  expect((await project.status()).items).toHaveLength(500);
  expect(project.events("issue.seen")[1].issue).toMatchObject({ id: "3", after: ["1"] });

  // Polls that cost nothing add up to nothing, however many an hour holds.
  const atStart = github.counted();
  await polls(github, 3);
  expect(github.counted()).toBe(atStart);
  expect(atStart).toBeLessThan(20);

  github.rateLimit(/./, { seconds: 2 });
  await expect.poll(async () => (await project.status()).stale).toContain("rate limit is reached");
  await expect.poll(async () => (await project.status()).stale).toBeUndefined();

  github.remaining = 400;
  github.addIssue();
  await expect.poll(() => project.pipeline("status")).toMatch(/stale since .*left for you/);
  expect(github.remaining).toBe(399);
  expect(github.writes()).toEqual([]);

  await project.pipeline("down");
  const asked = github.requests.length;
  expect(JSON.parse(await project.pipeline("status", "--json")).stale).toContain("may be stale");
  expect(github.requests).toHaveLength(asked);
});

test("doctor names a wrong token or permission, a dry run writes nothing, and init knows a GitHub remote", async () => {
  const project = await makeGitHubProject();
  const { github, run } = project;
  expect((await run(["doctor"])).stdout).toContain("✓ GitHub: pipeline-bot can write to acme/shop");
  // Its only writes are those that GitHub can never accept.
  expect(github.writes().map(({ status }) => status)).toEqual([422]);
  github.permissions.maintainer = "read";
  expect((await run(["doctor"])).stdout).toContain("maintainer cannot write to acme/shop");
  writeFiles(project.home, { token: "another-made-up-token\n" });
  project.configure({ tracker: { token_file: "~/token" } });
  github.requests.length = 0;
  expect(await run(["run", "--until-idle"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("token is wrong"),
  });

  project.configure({ tracker: { dry_run: true } });
  github.addIssue({ user: null });
  expect((await run(["run", "--until-idle"])).stderr).toContain("dry run: would label #1 from-user");
  expect(github.writes()).toEqual([]);

  rmSync(project.paths.profile);
  project.commit({ "go.mod": "" });
  project.git("remote", "set-url", "origin", "git@github.com:acme/web.site.git");
  await project.pipeline("init");
  expect(loadProfile(project.paths.profile).tracker).toMatchObject({ kind: "github", repo: "acme/web.site" });
});

test("a dry run pushes nothing and lands nothing, and its work lands once that is unset", {
  tags: "slow",
}, async () => {
  const project = await makeGitHubProject({ profile });
  const { github } = project;
  const refs = github.git("for-each-ref");
  github.addIssue();
  project.configure({ tracker: { dry_run: true } });
  await project.drain();
  expect(await project.item(1)).toMatchObject({ landed: null, reason: expect.stringContaining("dry run: would push") });
  expect([github.git("for-each-ref"), github.writes()]).toEqual([refs, []]);

  const calls = project.asks.length;
  project.configure({});
  await project.drain();
  expect([project.landed(), github.issue(1).state, project.asks.length]).toEqual([["Issue 1 (#1)"], "closed", calls]);
});

test("an issue waits for an open prerequisite that the pipeline does not take", async () => {
  const project = await makeGitHubProject({ profile });
  const { github } = project;
  const theirs = github.addIssue({ labels: [] });
  github.addIssue({ body: "Depends on: #1" });
  await project.pipeline("pause");
  await project.pipeline("up");
  await expect.poll(() => project.item(2)).toMatchObject({ reason: "waits for #1, which the pipeline does not take" });
  theirs.state = "closed";
  await expect.poll(() => project.item(2)).toMatchObject({ reason: expect.stringContaining("paused") });
});
