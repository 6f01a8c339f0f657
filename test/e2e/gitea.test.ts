import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { makeGiteaProject, makeRepository } from "../support/gitea/repository.ts";
import { lacksGitea, serveGitea } from "../support/gitea/server.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

let started;
const server = () => (started ??= serveGitea());
afterAll(async () => (await started)?.close());

const onGitea = (name, body) => test.skipIf(lacksGitea)(name, { tags: ["slow"] }, body);

onGitea("an issue among 130 is asked about, mended, approved and merged once, through outages and kills", async () => {
  const gitea = await server();
  const repository = await makeRepository(gitea);
  const { call, git, addIssue } = repository;
  const question = ["ask", { question: "Which format?", options: ["CSV", "JSON lines"] }];
  let changes = 0;
  const project = await makeGiteaProject(repository, {
    profile: { tracker: { poll: "1s" }, run: { land: "pull-request" } },
    script: coding(() => ({
      calls: project.asks.length === 1 ? [question] : [feature(1), bash(`echo "# ${++changes}" >> src/f1.sh`), done()],
    })),
  });
  const briefs = () => project.asks.filter(({ role, step }) => role === "coder" && step === 0).map(({ text }) => text);
  const says = (text) =>
    expect.poll(async () => (await project.item(1))?.reason ?? "", { interval: 500 }).toContain(text);
  const stale = () => expect.poll(async () => (await project.status()).stale ?? "fresh", { interval: 500 });
  const comment = (number, body, user?) => call("POST", `/issues/${number}/comments`, { body }, user);
  const ours = async () =>
    (await call("GET", "/issues/1/comments")).filter(({ user }) => user.login === "pipeline-bot");
  const head = () => git("rev-parse", "pipeline/1");
  const report = (state, description?) =>
    call("POST", `/statuses/${head()}`, { context: "ci / test", state, description });
  const crashAt = (CRASH_AT) =>
    project.run(["run"], {
      node: ["--import", packageFile("test/support/crash-at.js")],
      env: { ...project.env, CRASH_AT },
    });

  // Gitea lists the newest first, so the one to do is on the last page. The others wait for a stranger's.
  await addIssue({ title: "Export" });
  await addIssue({ user: "stranger", title: "STRANGE title", body: "STRANGE body" });
  for (let count = 2; count < 130; count++) await addIssue({ body: "Depends on: #2" });
  await comment(1, "STRANGE comment", "stranger");
  await comment(1, "> STRANGE comment\n\nKeep it small.");
  const protection = { enable_status_check: true, status_check_contexts: ["ci*"], required_approvals: 1 };
  await call("POST", "/branch_protections", { rule_name: "main", block_on_rejected_reviews: true, ...protection });

  const first = crashAt("before merge");
  await expect.poll(async () => JSON.stringify(await ours()), { interval: 500 }).toContain("Which format?");
  const { items, queue } = await project.status();
  expect([items.length, queue.filter(({ kind }) => kind === "triage").length]).toEqual([129, 1]);
  expect(project.asks[0].brief).toContain("Keep it small.");
  await comment(1, "STRANGE answer", "stranger");
  await comment(1, "2");
  await says("ci* has not reported, which branch protection requires");
  expect(briefs()[1]).toContain("JSON lines");

  await gitea.stop();
  await stale().toContain("Gitea cannot be reached");
  await gitea.start();
  await stale().toBe("fresh");
  writeFileSync(project.token_file, "a-revoked-token");
  await stale().toContain("the token is wrong");
  writeFileSync(project.token_file, repository.token);
  await stale().toBe("fresh");

  const red = head();
  await report("failure", "no such widget");
  await expect.poll(head, { interval: 500 }).not.toBe(red);
  await report("success");
  await says("waits for an approval on pull request #131");
  const mended = head();
  const review = (body, user?) => call("POST", "/pulls/131/reviews", body, user);
  await review({ event: "APPROVED", body: "STRANGE approval" }, "stranger");
  await review({ event: "REQUEST_CHANGES", body: "STRANGE review" }, "stranger");
  await review({ event: "REQUEST_CHANGES", body: "> STRANGE review\n\nMind the gap" });
  await expect.poll(head, { interval: 500 }).not.toBe(mended);
  const last = head();
  await report("success");
  await says("waits for an approval");
  await review({ event: "APPROVED" });

  expect((await first).signal).toBe("SIGKILL");
  expect((await call("GET", "/pulls/131")).merged).toBe(false);
  expect((await crashAt("after merge")).signal).toBe("SIGKILL");
  await project.drain();

  expect(await call("GET", "/pulls?state=all")).toMatchObject([{ number: 131, title: "Export", merged: true }]);
  expect(git("log", "--format=%s", "main").split("\n")).toEqual(["Export (#1)", "Start"]);
  expect(git("rev-parse", "main^{tree}")).toBe(git("rev-parse", `${last}^{tree}`));
  expect(await call("GET", "/issues/1")).toMatchObject({ state: "closed", labels: [{ name: "pipeline" }] });
  expect((await call("GET", "/issues/2")).labels.map(({ name }) => name)).toContain("from-user");
  const said = (await ours()).map(({ body }) => body);
  expect(new Set(said).size).toBe(said.length);
  expect(said.filter((body) => body.startsWith("Landed"))).toHaveLength(1);
  expect(briefs().slice(2)).toEqual([
    expect.stringContaining("no such widget"),
    expect.stringContaining("Mind the gap"),
  ]);
  expect(project.events("item.stopped")).toEqual([]);
  const seen = JSON.stringify(project.asks) + readFileSync(project.paths.journal, "utf8");
  expect(seen).not.toContain("STRANGE");
  expect(seen).not.toContain(repository.token);
});

onGitea("two supervisors do each issue once, and init and doctor know Gitea", async () => {
  const repository = await makeRepository(await server());
  const { call, git, repo, url } = repository;
  const profile = { tracker: { poll: "1s" }, run: { land: "pull-request", ci: false } };
  const machines = [await makeGiteaProject(repository, { profile }), await makeGiteaProject(repository, { profile })];
  const ids = [];
  for (const title of ["One", "Two", "Three"]) ids.push(await repository.addIssue({ title }));
  for (const machine of machines) void machine.run(["run"]);
  await expect.poll(() => call("GET", "/issues?state=open"), { interval: 1000, timeout: 200_000 }).toEqual([]);

  expect(git("log", "--format=%s", "main").split("\n").toSorted()).toEqual([
    "One (#1)",
    "Start",
    "Three (#3)",
    "Two (#2)",
  ]);
  expect(await call("GET", "/pulls?state=all")).toMatchObject(ids.map(() => ({ merged: true })));
  const coded = machines.map(({ asks }) => asks.filter(({ role }) => role === "coder").map(({ item }) => Number(item)));
  expect(coded.flat().toSorted((a, b) => a - b)).toEqual(ids);
  expect(coded.map((items) => items.length > 0)).toEqual([true, true]);

  for (const machine of machines) await machine.pipeline("down");
  const [project] = machines;
  expect(await project.pipeline("doctor")).toContain(`✓ Gitea: pipeline-bot can write to ${repo}`);
  rmSync(project.paths.profile);
  project.commit({ "go.mod": "" });
  await project.pipeline("init");
  expect(loadProfile(project.paths.profile).tracker).toMatchObject({ kind: "gitea", repo, api_url: url });
});
