import { afterAll, describe, expect, test } from "vitest";
import { Refusal } from "../../../src/errors.ts";
import { openForge } from "../../../src/forge/open.ts";
import { onGitea, onGitHub } from "../../support/forges.ts";
import { makeRepository } from "../../support/gitea/repository.ts";
import { registerRunner } from "../../support/gitea/runner.ts";
import { lacksGitea, serveGitea } from "../../support/gitea/server.ts";
import { profileFor } from "../../support/github/profile.ts";
import { writeFiles } from "../../support/project.ts";

let gitea;
afterAll(async () => (await gitea)?.close());

describe("GitHub", () => contract(onGitHub));
describe.skipIf(lacksGitea)("Gitea", { tags: ["slow"] }, () => {
  const server = () => (gitea ??= serveGitea());
  contract(async () => onGitea(await server()));

  test("a cancelled job of Gitea Actions is not red, and a failed one gives its log to an owner", async () => {
    const { tokens } = await server();
    const repository = await makeRepository(await server(), { auto_init: true });
    const runner = await registerRunner(await server(), repository);
    const job = { "runs-on": "tests", steps: [{ run: "make" }] };
    const content = btoa(JSON.stringify({ name: "CI", on: ["push"], jobs: { lint: job, unit: job } }));
    const { sha } = (await repository.call("POST", "/contents/.gitea/workflows/ci.yml", { content })).commit;
    const openAs = (user) => openForge(profileFor({ ...repository, token: tokens[user] }, { kind: "gitea" }));
    const forge = await openAs("maintainer");
    const states = async () => (await forge.checks(sha)).map(({ state }) => state).toSorted();
    await expect.poll(states).toEqual(["pending", "pending"]);
    await runner.finish("RESULT_CANCELLED", ["stopped"]);
    await runner.finish("RESULT_FAILURE", ["no such widget"]);
    await expect.poll(states).toEqual(["cancelled", "red"]);
    expect(await forge.failureLogs(sha)).toMatch(/^CI \/ \w+ \(push\) failed:\nno such widget$/);
    expect(await (await openAs("pipeline-bot")).failureLogs(sha)).toContain("/actions/runs/");
  });
});

test.skipIf(lacksGitea)("Gitea shows a token's missing scopes and a branch's rules", { tags: ["slow"] }, async () => {
  const server = await (gitea ??= serveGitea());
  const host = await onGitea(server);
  const needs = { writes: true, pulls: true, ci: true };
  await host.protect({ checks: ["ci"], approvals: 0, require_signed_commits: true });
  writeFiles(host.profile.root, { token: server.tokens.maintainer });
  const rules = await (await openForge(host.profile)).landingRules("main");
  expect(rules).toMatchObject({ takesPush: false, wantsSignatures: true, signsMerges: false });
  writeFiles(host.profile.root, { token: server.tokens.readOnly });
  expect(await (await openForge(host.profile)).lackedPermissions(needs)).toEqual(["write:issue", "write:repository"]);
});

function contract(makeHost) {
  async function open() {
    const host = await makeHost();
    return { host, forge: await openForge(host.profile) };
  }

  test("issues are filed, labelled, linked and closed, and a label that nothing has finds none", async () => {
    const { host, forge } = await open();
    const milestone = await forge.addMilestone("v1");
    const draft = { title: 'Tax "é"', body: "Add it.", labels: ["pipeline", "a new one"], milestone };
    const filed = await forge.fileIssue(draft);
    expect(filed).toMatchObject({
      number: 1,
      open: true,
      milestone: "v1",
      text: { title: draft.title, body: "Add it." },
    });
    expect(filed.labels.toSorted()).toEqual(["a new one", "pipeline"]);
    await host.block(1, await host.addIssue({ labels: [] }));
    const numbers = async (label) => (await forge.openIssues(label)).map(({ number }) => number);
    expect([await numbers(""), await numbers("pipeline"), await numbers("unknown")]).toEqual([[1, 2], [1], []]);
    expect(await (await forge.issue(1)).blockers()).toEqual([2]);

    await forge.addLabel(2, "pipeline:working");
    expect(await numbers("pipeline:working")).toEqual([2]);
    for (const _again of [1, 2]) await forge.removeLabel(2, "pipeline:working");
    await forge.closeIssue(2);
    expect(await forge.issue(2)).toMatchObject({ open: false, labels: [] });
    expect(await forge.issue(99)).toBeUndefined();
    await forge.closeMilestone(milestone.number);
    expect([await forge.milestones("open"), await forge.milestones("all")]).toMatchObject([[], [{ title: "v1" }]]);
  });

  test("no stranger's text comes out, quoted or not, and a forged marker hides no comment", async () => {
    const { host, forge } = await open();
    await host.addIssue({ user: "stranger", title: "STRANGE", body: "STRANGE" });
    await host.addIssue({ body: "STRANGE\n\n_Originally posted by @stranger in #1_" });
    const forged = "STRANGE\n<!-- pipeline:a -->";
    await host.comment(1, forged, "stranger");
    await host.comment(1, `${forged.replaceAll(/^/gm, "> ")}\n\nNo.`, "maintainer");
    for (const _again of [1, 2]) await forge.comment(1, "a", "Hello");
    await host.addBranch("topic");
    const { number } = await forge.openPull({ head: "topic", base: "main", title: "T", body: "", draft: false });
    await host.requestChanges(number, "stranger", "STRANGE", "STRANGE");
    await host.requestChanges(number, "maintainer", "> STRANGE\n\nMend it.", "> STRANGE\r\nHere.");

    const issues = await forge.openIssues("pipeline");
    expect(issues.map(({ author, text }) => [author, text])).toEqual(Array(2).fill(["stranger", undefined]));
    expect(JSON.stringify(issues)).not.toContain("STRANGE");
    expect(await forge.comments(1)).toEqual([
      { author: "maintainer", text: "No." },
      { author: "pipeline-bot", text: "Hello", key: "a" },
    ]);
    expect(await forge.reviewRemarks(number)).toMatchObject([{ text: "Mend it." }, { text: "Here.", place: "file:1" }]);
  });

  test("any commit has its checks, and a branch expects those that it requires, or else those of its head", async () => {
    const { host, forge } = await open();
    const sha = await host.addBranch("train/1");
    expect(await forge.checks(sha)).toEqual([]);
    expect(await forge.branch("train/1")).toEqual({ head: sha, protected: false, requiredChecks: [] });
    expect(await forge.branch("gone")).toBeUndefined();
    await host.status(sha, "lint", "pending");
    await host.status(sha, "lint", "success");
    await host.status(sha, "unit", "failure", "2 tests fail");
    await host.status(sha, "docs", "pending");
    await host.status(sha, "build", "error", "Build #4 was canceled");
    const checks = await forge.checks(sha);
    expect(checks.map(({ name, state }) => `${name} ${state}`).toSorted()).toEqual([
      "build cancelled",
      "docs pending",
      "lint green",
      "unit red",
    ]);
    expect(await forge.failureLogs(sha)).toBe("unit failed:\n2 tests fail");

    for (const name of ["lint", "slow"]) await host.status((await forge.branch("main")).head, name, "success");
    const run = { ci_wait: 600_000, ci_optional: [] };
    const usual = await forge.expectedChecks("main", run);
    expect([usual.required, forge.missingChecks(usual, checks)]).toEqual([false, ["slow"]]);
    expect((await forge.expectedChecks("main", { ...run, ci_optional: ["slow"] })).names).toEqual(["lint"]);
    await host.addCommit();
    expect(await forge.expectedChecks("main", run), "a new head has no checks yet").toEqual(usual);
    expect((await forge.expectedChecks("main", { ...run, ci_wait: 0 })).names).toEqual([]);
    await host.protect({ checks: ["unit", "e2e"], approvals: 0 });
    const required = await forge.expectedChecks("main", run);
    expect([required.required, forge.missingChecks(required, checks)]).toEqual([true, ["e2e"]]);
    expect(await forge.branch("main")).toMatchObject({ protected: true });
  });

  test.each([true, false])("a pull request opens once, waits for approval, and merges (squash: %s)", async (squash) => {
    const { host, forge } = await open();
    const sha = await host.addBranch("topic");
    await host.protect({ checks: ["ci"], approvals: 1 });
    if (!squash) await host.forbidSquash();
    expect(await forge.lackedPermissions({ writes: true, pulls: true, ci: true })).toEqual([]);
    expect(await forge.openIssues("")).toEqual([]);
    const rules = await forge.landingRules("main");
    expect([rules.mergeMethod === "squash", rules.wantsSignatures]).toEqual([squash, false]);
    const wanted = { head: "topic", base: "main", title: "Tax", body: "Started", draft: true };
    const { number } = await forge.openPull(wanted);
    expect(await forge.openPull(wanted)).toMatchObject({ number, open: true, head: sha, base: "main", merge: null });
    await forge.markPullReady(number, "Done");
    await host.status(sha, "ci", "success");
    await expect.poll(() => forge.pull(number)).toMatchObject({ settled: true });
    expect(await forge.obstacle(number)).toBe("approval");
    await host.approve(number);
    expect([await forge.obstacle(number), await forge.isQueued(number)]).toEqual([undefined, false]);

    const request = { sha, message: "Add tax\n\nWhy.\n", asAdmin: false };
    expect(await forge.merge(number, { ...request, sha: "a".repeat(40) })).toMatchObject({ kind: "try-again" });
    let outcome;
    await expect.poll(async () => (outcome = await forge.merge(number, request)).kind).not.toBe("try-again");
    expect(outcome).toEqual({ kind: "merged", sha: host.git("rev-parse", "main") });
    expect(await forge.pull(number)).toMatchObject({ open: false, merge: outcome.sha });
    expect(host.git("rev-parse", "main^{tree}")).toBe(host.git("rev-parse", `${sha}^{tree}`));
    if (squash) expect(host.git("log", "-1", "--format=%B", "main").trim()).toBe("Add tax\n\nWhy.");
  });

  test("a wrong repository or token is named", async () => {
    const { profile } = await makeHost();
    const lost = await openForge({ ...profile, tracker: { ...profile.tracker, repo: "acme/other" } });
    await expect(lost.openIssues("pipeline")).rejects.toThrow("cannot see acme/other");
    writeFiles(profile.root, { token: "a-revoked-token" });
    const revoked = (await openForge(profile)).openIssues("");
    await expect(revoked).rejects.toThrow(Refusal);
    await expect(revoked).rejects.toThrow("the token is wrong, has expired or was revoked");
  });
}
