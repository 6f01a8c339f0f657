import { globSync, rmSync, writeFileSync } from "node:fs";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { openClaims } from "../../../src/features/machines/claims.ts";
import { commit } from "../../../src/git/commits.ts";
import { publish, unpublish } from "../../../src/git/publish.ts";
import { pushToOtherUrls } from "../../../src/git/push.ts";
import { makeCheckout } from "../../support/checkout.ts";

test.for([
  ["a push URL", () => ({ "remote.origin.pushurl": "../fork.git" })],
  ["pushInsteadOf", (at) => ({ [`url.${at("fork")}.pushInsteadOf`]: at("origin") })],
  ["remote.pushDefault", () => ({ "remote.mine.url": "../fork.git", "remote.pushDefault": "mine" })],
  ["the default branch's pushRemote", () => ({ "remote.mine.url": "../fork.git", "branch.main.pushRemote": "mine" })],
  ["the base's pushRemote", () => ({ "remote.pushDefault": "origin", "branch.integration.pushRemote": "../fork.git" })],
  [
    "a push URL that is rewritten only once",
    (at) => ({
      "remote.origin.pushurl": "short:fork.git",
      [`url.${at("")}/.insteadOf`]: "short:",
      [`url.${at("origin")}.pushInsteadOf`]: at("fork"),
    }),
  ],
])("with %s, everything goes to the fork, and the default branch comes from upstream", async ([, settings]) => {
  const { root, at, git, bare, configure, land, tipIn } = makeCheckout();
  bare("fork.git");
  git("commit", "--quiet", "--allow-empty", "--message", "Only upstream");
  git("push", "--quiet", "origin", "main");
  configure(settings(at), "--local");
  const { mirror, sha, tip, branches } = await land();
  await publish(mirror, "1", sha, null);
  await openClaims(mirror, at("state"), 60_000).take("1", async () => true);

  const refsIn = (name) => git("--git-dir", at(name), "for-each-ref", "--format=%(refname:lstrip=2)").split("\n");
  expect(refsIn("origin.git")).toEqual(["main"]);
  expect(refsIn("fork.git")).toEqual(["integration", "main", "pipeline/1", "claims/1"]);
  expect([tip, branches.defaultSha]).toEqual([sha, tipIn("origin.git", "main")]);
  execaSync("sh", ["-c", branches.merge], { cwd: root });
  expect(git("rev-parse", "main")).toBe(sha);
});

test("a base that git would push under another name, or cannot make, is refused before any work", async () => {
  const { git, configure, land, tipIn } = makeCheckout();
  const refusals = [
    [{ "remote.origin.push": "+refs/heads/*:refs/heads/users/me/*" }, "integration to refs/heads/users/me/integration"],
    [{ "remote.origin.push": "HEAD:refs/for/main" }, "integration to refs/for/main"],
    [{ "push.default": "upstream", "branch.integration.merge": "refs/heads/staging" }, "to refs/heads/staging"],
  ];
  for (const [settings, message] of refusals) {
    configure(settings, "--local");
    await expect(land()).rejects.toThrow(message);
    for (const key of Object.keys(settings)) git("config", "--unset", key);
  }
  git("push", "--quiet", "origin", "main:refs/heads/integration/tax");
  await expect(land()).rejects.toThrow("has a branch integration/tax, so git cannot make integration");
  await expect(land({ project: { base: "main/next" } })).rejects.toThrow("has a branch main, so");

  configure({ "remote.origin.push": "refs/heads/*:refs/heads/me/*" }, "--local");
  expect((await land({ project: { base: "me/next" } })).sha).toBe(tipIn("origin.git", "me/next"));
});

test("a remote of any name is used, and a choice between several is left to the user", async () => {
  const { git, bare, configure, land, open, tipIn } = makeCheckout();
  git("remote", "rename", "origin", "forge");
  const { sha, branches } = await land();
  expect([tipIn("origin.git"), branches.merge]).toEqual([
    sha,
    "git switch main && git pull --no-rebase forge integration",
  ]);
  git("remote", "add", "other", bare("other.git"));
  await expect(open()).rejects.toThrow("has the remotes forge, other. Name the one to use in project.remote");
  configure({ "branch.main.remote": "other" });
  expect((await land()).sha).toBe(tipIn("other.git"));
  expect((await land({ project: { remote: "forge" } })).sha).toBe(tipIn("origin.git"));
});

test("an address in the profile is rewritten as git would rewrite it", async () => {
  const { at, bare, configure, land, tipIn } = makeCheckout();
  configure({
    [`url.${at("origin.git")}.insteadOf`]: "forge:shop",
    [`url.${bare("fork.git")}.pushInsteadOf`]: "forge:shop",
  });
  const { sha } = await land({ project: { remote: "forge:shop" } });
  expect([tipIn("origin.git"), tipIn("fork.git")]).toEqual(["", sha]);
});

test("work that landed before a push URL was set is built on", async () => {
  const { git, at, bare, configure, land, tipIn } = makeCheckout();
  const first = await land();
  configure({ "remote.origin.pushurl": bare("fork.git") });
  await land();
  expect([tipIn("origin.git"), git("--git-dir", at("fork.git"), "rev-parse", "integration^")]).toEqual([
    first.sha,
    first.sha,
  ]);
});

test("every push URL gets an item's branch, even one that missed a push, and doctor names one that fails", async () => {
  const { at, git, bare, land, tipIn, proofs } = makeCheckout();
  for (const url of [bare("copy.git"), at("origin.git")]) git("remote", "set-url", "--add", "--push", "origin", url);
  const { mirror, sha } = await land();
  const [second, third] = await Promise.all(["2", "3"].map((text) => commit(mirror, `${sha}^{tree}`, [], text)));
  const tips = () => ["origin.git", "copy.git"].map((name) => tipIn(name, "pipeline/1"));
  await publish(mirror, "1", sha, null);
  await publish({ ...mirror, remote: { ...mirror.remote, copies: [] } }, "1", second, sha);
  await publish(mirror, "1", third, second);
  expect(tips()).toEqual([third, third]);
  await pushToOtherUrls(mirror, await unpublish(mirror, "1", third));
  expect(tips()).toEqual(["", ""]);
  rmSync(at("copy.git"), { recursive: true });
  await expect((await proofs()).push()).rejects.toThrow("copy.git takes no push");
});

test("doctor refuses pull requests from a fork", async () => {
  const { bare, configure, proofs } = makeCheckout();
  configure({ "remote.up.url": bare("acme/shop.git"), "remote.up.pushurl": bare("me/shop.git") });
  const { push } = await proofs({
    project: { remote: "up" },
    run: { land: "pull-request" },
    tracker: { kind: "local", repo: "acme/shop" },
  });
  await expect(push()).rejects.toThrow("pull requests from there to acme/shop are not supported");
});

test.for([
  ["a shallow clone", "--depth=1", false],
  ["a shallow clone with no remote", "--depth=1", true],
  ["a partial clone", "--filter=blob:none", false],
])("work lands from %s", async ([, flag, alone]) => {
  const { at, git, land, tipIn } = makeCheckout();
  git("--git-dir", at("origin.git"), "config", "uploadpack.allowFilter", "true");
  git("clone", "--quiet", flag, `file://${at("origin.git")}`, at("clone"));
  if (alone) git("-C", at("clone"), "remote", "remove", "origin");
  expect((await land({ folder: at("clone") })).sha).toBe(tipIn(alone ? "clone/.git" : "origin.git"));
});

test("hundreds of tags are packed into one file, even after a git was killed as it packed", async () => {
  const { at, git, open, root } = makeCheckout();
  await open();
  for (const name of ["packed-refs.lock", "packed-refs.new"]) writeFileSync(at(`mirror.git/${name}`), "");
  const input = Array.from({ length: 300 }, (_, index) => `create refs/tags/v${index} HEAD\n`).join("");
  execaSync("git", ["update-ref", "--stdin"], { cwd: root, input });
  git("push", "--quiet", "--tags", "origin");
  await (await open()).fetch();
  expect(globSync("refs/tags/*", { cwd: at("mirror.git") })).toEqual([]);

  git("push", "--quiet", "origin", ":v0");
  const mirror = await open();
  await mirror.fetch();
  expect((await mirror.git(["tag"])).trim().split("\n")).toHaveLength(299);
});
