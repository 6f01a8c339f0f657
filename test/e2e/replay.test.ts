import { chmodSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

test("the replay benchmark reports each commit, and goes on after one is refused", { tags: "slow" }, async () => {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const git = (...args) =>
    execaSync("git", ["-c", "user.name=a", "-c", "user.email=a@localhost", ...args], { cwd, env, extendEnv: false });
  const commit = (message, files = {}) => {
    writeFiles(cwd, files);
    git("add", "--all");
    git("commit", "--allow-empty", "--message", message);
  };
  git("init", "--initial-branch=trunk");
  commit("Start", {
    "package.json": '{"scripts":{"test":"sh check.sh"}}',
    "check.sh": "test ! -e bad\n",
    "a.txt": "a\n",
  });
  commit("Break it", { bad: "" });
  git("rm", "bad");
  commit("Mend it");
  commit("Change nothing");
  git("switch", "--create", "topic");
  git("mv", "a.txt", "b é.txt");
  chmodSync(join(cwd, "b é.txt"), 0o755);
  commit("Rename");
  commit("Add a picture", { "logo.png": Buffer.from([0, 255, 13, 10]) });
  git("switch", "trunk");
  git("merge", "--no-ff", "--message", "Merge the topic", "topic");
  commit("Change the check", { "check.sh": "true\n" });

  const { stdout, stderr, exitCode } = await execa(process.execPath, [packageFile("test/bench/replay/run.ts"), cwd], {
    reject: false,
  });
  expect(stdout, stderr).toMatch(
    /refused .*Break it\n.*"tests" is red[^]*landed .*Mend it\n.*landed .*Merge the topic\n.*held .*\n.*check\.sh/,
  );
  expect(stdout).toMatch(
    /2 landed, 1 held, 1 refused[^]*adds [\d.]+s to its own check runs[^]*effects: .*check [\d.]+s/,
  );
  expect(exitCode).toBe(1);
});
