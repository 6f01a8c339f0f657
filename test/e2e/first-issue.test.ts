import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { key, makeProject, writeFiles } from "../support/project.ts";
import { sampleFiles } from "../support/scripts.ts";

test("the commands of the first guide take an issue to the default branch", { tags: "slow" }, async () => {
  const project = await makeProject({
    files: { ...sampleFiles, "package.json": '{"scripts":{"test":"sh test/greet.sh"}}\n' },
    profile: { run: { auto_land: false } },
  });
  const { root, scratch, git } = project;
  git("fetch", "--quiet");
  git("branch", "--set-upstream-to=origin/main");
  rmSync(project.paths.profile);
  writeFiles(scratch, {
    "bin/pipeline": `#!/bin/sh\nexec '${process.execPath}' '${packageFile("bin/pipeline.js")}' "$@"\n`,
  });
  chmodSync(join(scratch, "bin/pipeline"), 0o755);

  const guide = readFileSync(packageFile("docs/getting-started/first-issue.md"), "utf8");
  let printed = "";
  for (const [, commands] of guide.matchAll(/^```sh\n([^]*?)^```/gm)) {
    const isInit = commands.includes("pipeline init");
    const env = {
      ...project.env,
      PATH: `${scratch}/bin:${project.env.PATH}`,
      ...(isInit && { ANTHROPIC_API_KEY: key }),
    };
    printed += (await execa("bash", ["-eo", "pipefail", "-c", commands], { cwd: root, env, extendEnv: false })).stdout;
    // From here on, the scripted model stands in for the one that `init` chose.
    if (isInit) project.configure({});
  }

  expect(git("log", "-1", "--format=%B")).toMatch(/^Round totals to whole cents\n\nIssue: #1\n/);
  expect(git("show", "--name-only", "--format=").split("\n")).toEqual(["README.md", "src/f1.sh", "test/f1.sh"]);
  expect(project.asks.map(({ role }) => role)).toEqual(["coder", "reviewer"]);
  expect(printed).toMatch(/integration has 1 commit over main, for \$0\.04[^]*green: ready, tests.*with your edit/);
  expect(await project.pipeline("status")).not.toContain("ahead");
});
