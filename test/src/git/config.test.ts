import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { execa, execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { diffOf, squash } from "../../../src/git/changes.ts";
import { privatePaths } from "../../../src/git/repository.ts";
import { makeCheckout } from "../../support/checkout.ts";
import { writeFiles } from "../../support/project.ts";
import { hasSshd, makeHost } from "../../support/sshd.ts";

test("conditional includes, a worktree's own settings and the environment all count", async () => {
  const { at, git, bare, configure, land, tipIn } = makeCheckout();
  writeFiles(at("home"), { work: "[author]\nname = at work\n", forge: "[committer]\nemail = forge@localhost\n" });
  configure(
    {
      [`includeIf.gitdir:${at("shop")}/.path`]: "work",
      [`includeIf.hasconfig:remote.*.url:${at("origin.git")}.path`]: "forge",
    },
    "--global",
  );
  configure({ "extensions.worktreeConfig": "true" });
  git("worktree", "add", "--quiet", at("linked"));
  git("-C", at("linked"), "config", "--worktree", "remote.origin.pushurl", bare("fork.git"));
  const variables = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "user.name",
    GIT_CONFIG_VALUE_0: "given",
    GIT_AUTHOR_EMAIL: "author@localhost",
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const { mirror, sha } = await land({ folder: at("linked") });

  expect(tipIn("fork.git")).toBe(sha);
  expect(await mirror.git(["log", "-1", "--format=%an %ae %cn %ce", sha])).toBe(
    "at work author@localhost given forge@localhost\n",
  );
  expect(privatePaths(mirror)).toContain(at("shop/.git"));
});

test("settings that change git's output or run hooks have no effect, and doctor names the hooks", async () => {
  const { at, git, configure, script, land, proofs } = makeCheckout();
  for (const hook of ["pre-push", "commit-msg"]) script(`hooks/${hook}`, `touch ${at("ran")}; exit 1`);
  writeFiles(at("home"), { ".config/git/attributes": "* binary\n", "template/config": "[diff]\nnoprefix\n" });
  const settings = {
    "safe.bareRepository": "explicit",
    "color.ui": "always",
    "diff.noprefix": "true",
    "diff.orderFile": at("missing"),
    "log.showSignature": "true",
    "i18n.commitEncoding": "latin1",
    "i18n.logOutputEncoding": "utf-16",
    "fetch.pruneTags": "true",
    "push.followTags": "true",
    "transfer.fsckObjects": "true",
    "init.templateDir": at("home/template"),
    "core.hooksPath": at("hooks"),
  };
  configure(settings, "--global");
  const { mirror, sha } = await land();
  const change = await squash(mirror, `${sha}~2`, sha, "Change\n");

  expect(await mirror.git(["log", "-1", "--format=%s%e", sha])).toBe("Café\n");
  expect(change).toMatchObject({ files: ["b/file"], added: 1 });
  expect(await diffOf(mirror, `${sha}~2`, sha)).toContain("+++ b/b/file\n");
  expect(git("ls-remote", "origin", "integration")).toContain(sha);
  expect(await (await proofs()).hooks()).toContain("pre-push will not be run");
  expect(existsSync(at("ran"))).toBe(false);
});

test("a SHA-256 repository works, with a mirror that was made as SHA-1 or with no checkout", async () => {
  const { at, git, land, tipIn } = makeCheckout("--object-format=sha256");
  git("init", "--quiet", "--bare", at("mirror.git"));
  expect((await land()).sha).toBe(tipIn("origin.git"));
  execaSync("rm", ["-rf", at("mirror.git")]);
  expect((await land({ folder: at("home"), project: { remote: at("origin.git") } })).sha).toBe(tipIn("origin.git"));
});

test("the checkout's credential helper and headers reach the server, and no file of the mirror", async () => {
  const { root, at, git, configure, open } = makeCheckout();
  git("--git-dir", at("origin.git"), "update-server-info");
  const server = createServer(({ headers, url }, response) => {
    const file = at(url.split("?")[0]);
    if (headers.authorization !== `Basic ${btoa("me:hush1")}` || headers["x-team"] !== "hush2")
      response.writeHead(401, { "www-authenticate": "Basic" }).end();
    else if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  git("remote", "set-url", "origin", `http://${host}/origin.git`);
  configure({ "remote.origin.proxy": "" });
  await expect((await open()).fetch()).rejects.toThrow("terminal prompts disabled");

  writeFiles(root, { ".git/logins": `http://me:hush1@${host}\n` });
  configure({ "credential.helper": "store --file=.git/logins", [`http.http://${host}.extraHeader`]: "X-Team: hush2" });
  expect((await (await open()).fetch()).tip).toBe(git("rev-parse", "main"));
  expect((await execa("grep", ["-rl", "hush", at("mirror.git")], { reject: false })).exitCode).toBe(1);
});

test.skipIf(!hasSshd && !process.env.CI)("work lands over ssh with core.sshCommand or GIT_SSH_COMMAND", async () => {
  const { at, git, configure, land, tipIn } = makeCheckout();
  const host = await makeHost();
  await host.start();
  const ssh = execaSync("which", ["ssh"], { env: host.env }).stdout;
  git("remote", "set-url", "origin", `builder:${at("origin.git")}`);
  configure({ "core.sshCommand": ssh });
  expect((await land()).sha).toBe(tipIn("origin.git"));
  configure({ "core.sshCommand": "false" });
  vi.stubEnv("GIT_SSH_COMMAND", ssh);
  expect((await land()).sha).toBe(tipIn("origin.git"));
});
