import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { onTestFinished, vi } from "vitest";
import { inspect } from "../../src/checks/guards.ts";
import { uncloneable } from "../../src/checks/uncloneable.ts";
import { squash } from "../../src/git/changes.ts";
import { checkOut, takeWork } from "../../src/git/trees.ts";
import { runIn } from "../../src/jail/run.ts";
import { shellFor } from "../../src/jail/shell.ts";
import { treeFolders } from "../../src/jail/tree-folders.ts";
import { openProject } from "../../src/open-project.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { makeProject } from "./project.ts";

/** Whether to skip the tests of a program. In CI they run, and fail, if it is missing. */
export const lacks = (program) => !process.env.CI && execaSync("which", [program], { reject: false }).failed;

/** A project that the maintainer has set up with a shell script and pushed, opened in this process. */
export async function maintained(script, options = {}) {
  const made = await makeProject(options);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("XDG_CONFIG_HOME", undefined);
  for (const [name, value] of Object.entries(made.env)) vi.stubEnv(name, value);
  const sh = (text, cwd = made.root) => {
    mkdirSync(cwd, { recursive: true });
    const helpers =
      "save() { git add --all -- . ':!pipeline.toml'; git commit --quiet --allow-empty --message Change; }";
    return execaSync("bash", ["-ec", `${helpers}\n${text}`], { cwd, env: made.env, extendEnv: false }).stdout;
  };
  sh(`${script}\nsave; git push --quiet --tags origin main`);
  const project = await openProject(made.paths, loadProfile(made.paths.profile));
  const { tip } = await project.mirror.fetch();
  const folder = (tree) => treeFolders(project, tree).work;

  /** Runs a script in a tree's jail, with no network, and gives what it printed. */
  async function inside(tree, text) {
    const { exitCode, output } = await runIn(shellFor(project, tree, "checks"), `set -e\n${text}`);
    if (exitCode !== 0) throw new Error(output);
    return output.trim();
  }

  /** Checks out the base, runs a coder's script there, and takes its work as one commit. */
  async function code(text, tree = "coder") {
    await checkOut(project, tree, tip);
    await inside(tree, text);
    const work = await takeWork(project, tree, [tip]);
    const change = await squash(project.mirror, tip, work, "Work\n");
    const head = change?.head ?? tip;
    const [problems, { holds, judged }] = [await uncloneable(project, tip, head), await inspect(project, tip, head)];
    const held = holds.map(({ file, why }) => `${file} ${why}`);
    return { head, files: change?.files ?? [], problems, held, judged, tree: { base: tip, work, change } };
  }

  const read = (tree, path, encoding = "utf8") => readFileSync(join(folder(tree), path), encoding);
  const blob = (sha, path) => project.mirror.git(["cat-file", "blob", `${sha}:${path}`]);
  return { ...made, project, tip, sh, folder, inside, code, read, blob };
}
