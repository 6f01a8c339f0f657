import { existsSync, readFileSync, rmSync } from "node:fs";
import { execaSync } from "execa";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done } from "../support/scripts.ts";
import { projects } from "../support/toolchains.ts";

const PATH = `${process.env.PATH}:${packageFile("node_modules/.uv/bin")}`;

// Each project goes from `init` to a landed issue with its real tools. None has a .gitignore.
for (const [name, { needs, files, change, home, prepare }] of Object.entries(projects)) {
  const missing = execaSync("sh", ["-c", needs], { reject: false, env: { PATH } }).failed;
  test.skipIf(missing && !process.env.CI)(`a ${name} project lands an issue`, { tags: ["slow"] }, async () => {
    const writes = Object.entries(change).map(([path, content]) => ["write", { path, content }]);
    const script = coding(() => ({ calls: [...writes, bash(checks.test), done()] }));
    const made = await makeProject({ files: files(), script, env: { PATH } });
    const { root, paths, env, pipeline, git } = made;
    rmSync(paths.profile);
    writeFiles(made.home, home?.(made.home) ?? {});
    if (prepare) {
      const commit = "git add --all && git commit --message Lock && git push origin main";
      execaSync("sh", ["-c", `${prepare} && ${commit}`], { cwd: root, env, extendEnv: false });
    }
    await pipeline("init");
    const { checks } = parse(readFileSync(paths.profile, "utf8"));
    made.configure({ checks, run: { retries: 0 } });
    expect((await made.run(["doctor"])).stdout).toMatch(/✓ tests: [^]*Ready/);

    made.file(1);
    await made.drain();
    const shown = await pipeline("show", "1");
    expect(made.landed(), shown).toEqual(["Issue 1 (#1)"]);
    const changed = git("-C", made.remote, "diff", "--name-only", "main", "integration");
    expect(changed.split("\n")).toEqual(Object.keys(change).sort());
    expect(existsSync(paths.tree("item-1")), "build output is no reason to keep its tree").toBe(false);
  });
}
