import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

test("code and pages of a SHA-256 repository land signed, at the push URLs alone", { tags: ["slow"] }, async () => {
  const project = await makeProject({
    script: coding(() => ({ calls: [feature(1), bash("echo new > wiki/New.md"), done()] })),
    profile: { wiki: { enabled: true } },
    env: { GIT_DEFAULT_HASH: "sha256" },
  });
  const { git, scratch } = project;
  const [key, signers, ...pushed] = ["key", "signers", "fork.git", "copy.git", "fork.wiki.git"].map((name) =>
    join(scratch, name),
  );
  for (const url of pushed) git("clone", "--quiet", "--bare", ".", url);
  for (const url of pushed.slice(0, 2)) git("remote", "set-url", "--add", "--push", "origin", url);
  execaSync("ssh-keygen", ["-q", "-t", "ecdsa", "-N", "", "-f", key]);
  writeFiles(scratch, { signers: `maintainer@localhost ${readFileSync(`${key}.pub`, "utf8")}` });
  for (const pair of [
    ["commit.gpgSign", "true"],
    ["gpg.format", "ssh"],
    ["user.signingKey", key],
  ])
    git("config", ...pair);
  git("config", "--global", "gpg.ssh.allowedSignersFile", signers);
  git("config", "--global", "safe.bareRepository", "explicit");

  expect(await project.pipeline("doctor")).toMatch(/✓ push: goes to \S+fork.git and \S+copy.git\n✓ signing/);
  project.file(1);
  await project.drain();

  const newest = (url, branch) => git("--git-dir", url, "log", "-1", "--format=%G? %s", branch);
  const tips = pushed.map((url) => newest(url, url.includes("wiki") ? "main" : "integration"));
  expect(tips).toEqual(Array.from(pushed, () => "G Issue 1 (#1)"));
  expect(git("ls-remote", "--refs", project.remote)).toMatch(/^\w{64}\trefs\/heads\/main$/);
  expect(await project.pipeline("show", "1")).toContain("Issue 1");
});
