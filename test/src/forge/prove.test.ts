import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { proofs } from "../../../src/features/pulls/doctor.ts";
import { proveAccess } from "../../../src/forge/access.ts";
import { forgeProofs } from "../../../src/forge/prove.ts";
import { openMirror } from "../../../src/git/mirror.ts";
import { send } from "../../../src/git/push.ts";
import { profileFor } from "../../support/github/profile.ts";
import { serveGitHub } from "../../support/github/server.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

/** A repository on the stand-in, and what `doctor` would say of it. */
async function setUp({ land = "pull-request", files = {}, tracker = {} } = {}) {
  const github = await serveGitHub();
  onTestFinished(github.close);
  const profile = profileFor(github, tracker);
  github.remote = scratchFolder();
  writeFiles(github.remote, { "README.md": "Shop", ...files });
  github.git("init", "--initial-branch=main");
  github.git("add", ".");
  github.git("commit", "-m", "Start");
  Object.assign(profile.run, { land });
  Object.assign(profile.project, { remote: github.remote, base: "main", allow_default_branch: true });
  const mirror = await openMirror(join(scratchFolder(), "mirror"), profile);
  const { tip } = await mirror.fetch();
  mirror.config = [];
  const all = { ...forgeProofs({ project: { mirror, profile }, name: "main" }), ...proofs(profile, "main", mirror) };
  return { github, profile, mirror, tip, ...all };
}

test("each permission that a token lacks is named, and asking changes nothing", async () => {
  const { github, profile } = await setUp();
  const refs = github.git("for-each-ref");
  expect(await proveAccess(profile)).toContain("can write");
  expect([github.issues, github.pulls, github.git("for-each-ref")]).toEqual([[], [], refs]);
  github.failBefore(/POST .*(pulls|refs)|check-runs/, 403, Infinity);
  await expect(proveAccess(profile)).rejects.toThrow('"Pull requests: write", "Contents: write", "Checks: read" on');
  profile.run.land = "push";
  expect(await proveAccess(profile)).toContain("can write");
  github.failBefore(/POST .*issues/, 403);
  await expect(proveAccess(profile)).rejects.toThrow('lacks "Issues: write"');
});

test("a merge needs a method that the repository and its rules allow, and signatures if they ask", async () => {
  const { github, landing, mirror } = await setUp();
  github.mergeMethods = ["merge", "rebase"];
  expect(await landing()).toContain("by rebase");
  github.protection.main = { signatures: true };
  await expect(landing()).rejects.toThrow("main requires signed commits");
  mirror.config.push(["commit.gpgsign", "true"]);
  expect(await landing()).toContain("by merge");
  github.rules.main = [{ type: "required_linear_history" }];
  await expect(landing()).rejects.toThrow("no merge method is allowed");
});

test("landing by push needs a base that takes this account's pushes", async () => {
  const { github, landing } = await setUp({ land: "push" });
  github.rules.main = [{ type: "pull_request", ruleset_id: 1 }];
  await expect(landing()).rejects.toThrow("main is protected against this account's pushes");
  github.permissions[github.login] = "admin";
  expect(await landing()).toContain("no rule");
  github.rules["pipeline/1"] = [{ type: "required_signatures" }];
  await expect(landing()).rejects.toThrow("pipeline/* requires signed commits");
});

test("workflows that never run for a pull request are a fault, unless another CI reports", async () => {
  const files = {
    ".github/workflows/ci.yml": "on: { pull_request: { branches: [master] } }",
    ".gitea/workflows/ci.yml": "on: pull_request",
  };
  const { github, workflows, tip } = await setUp({ files });
  await expect(workflows()).rejects.toThrow(
    /no workflow runs for a pull request into main.*\.github\/workflows\/ci.yml,/,
  );
  github.addStatus(tip);
  expect(await workflows()).toContain("another CI");
});

test("a merge queue with required checks needs a workflow that runs in it", async () => {
  const { github, workflows } = await setUp({ files: { ".github/workflows/ci.yml": "on: pull_request" } });
  expect(await workflows()).toContain("pull requests get .github/workflows/ci.yml");
  github.protection.main = { checks: ["ci"] };
  github.rules.main = [{ type: "merge_queue" }];
  await expect(workflows()).rejects.toThrow("merge_group");
});

test("a dry run tries no permission, and refuses any push", async () => {
  const { github, profile, mirror, tip } = await setUp({ land: "push", tracker: { dry_run: true } });
  expect(await proveAccess(profile)).toContain("dry run");
  await expect(send(mirror, [{ ref: "refs/tags/v1", to: tip }])).rejects.toThrow("dry run: would push refs/tags/v1");
  expect([github.writes(), github.git("tag")]).toEqual([[], ""]);
});
