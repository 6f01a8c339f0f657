import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { onTestFinished, vi } from "vitest";
import { commit } from "../../src/git/commits.ts";
import { openMirror } from "../../src/git/mirror.ts";
import { gitProofs } from "../../src/git/prove.ts";
import { scratchFolder, writeFiles } from "./project.ts";

/** A checkout with two commits and a bare `origin`, for tests that open its mirror in this process. */
export function makeCheckout(...initFlags) {
  const scratch = scratchFolder();
  const at = (name) => join(scratch, name);
  const root = at("shop");
  vi.stubEnv("HOME", at("home"));
  for (const name of ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GNUPGHOME", "SSH_AUTH_SOCK"])
    vi.stubEnv(name, undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  writeFiles(at("home"), { ".gitconfig": "[user]\nname = maintainer\nemail = maintainer@localhost\n" });
  mkdirSync(root);
  const git = (...args) => execaSync("git", args, { cwd: root }).stdout;
  const bare = (name) => {
    git("clone", "--quiet", "--bare", ".", at(name));
    return at(name);
  };
  git("init", "--quiet", "--initial-branch=main", ...initFlags);
  for (const name of ["a", "b"]) {
    writeFiles(root, { [`${name}/file`]: `${name}\n` });
    git("add", name);
    git("commit", "--quiet", "--message", `Add ${name}`);
  }
  git("remote", "add", "origin", bare("origin.git"));
  const profileOf = ({ folder = root, project = {}, ...rest } = {}) => ({
    root: folder,
    project: { base: "integration", ...project },
    run: { land: "push" },
    tracker: { kind: "local" },
    ...rest,
  });
  const open = (options) => openMirror(at("mirror.git"), profileOf(options));
  return {
    root,
    at,
    git,
    bare,
    open,
    configure: (settings, ...flags) => {
      for (const [key, value] of Object.entries(settings)) git("config", ...flags, "--add", key, value);
    },
    tipIn: (name, branch = "integration") =>
      git("--git-dir", at(name), "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`),
    script(name, body) {
      writeFiles(scratch, { [name]: `#!/bin/sh\n${body}\n` });
      chmodSync(at(name), 0o755);
      return at(name);
    },
    async land(options) {
      const mirror = await open(options);
      const { tip } = await mirror.fetch();
      const sha = await commit(mirror, `${tip}^{tree}`, [tip], "Café\n");
      await mirror.push(sha, tip);
      return { mirror, sha, ...(await mirror.fetch()) };
    },
    async proofs(options) {
      const mirror = await open(options);
      return gitProofs(mirror, profileOf(options), (await mirror.fetch()).tip);
    },
  };
}
