import { readdirSync } from "node:fs";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { scratchFolder } from "../support/project.ts";

test("the headless demo lands its four issues with no key, and leaves nothing behind", { tags: "slow" }, async () => {
  const [scratch, home] = [scratchFolder(), scratchFolder()];
  const cache = packageFile("node_modules/.cache");
  const { stdout } = await execa(process.execPath, [packageFile("bin/pipeline.js"), "demo", "--headless"], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: scratch, TMUX_TMPDIR: home, XDG_CACHE_HOME: cache },
    extendEnv: false,
  });

  for (const sign of [/model is scripted/, /\bred\b/, /NOT_READY/, /answer/]) expect(stdout).toMatch(sign);
  expect(stdout.split("Landed on integration:")[1].match(/\(#\d\)/g)).toHaveLength(4);
  expect(readdirSync(scratch).filter((name) => name.startsWith("pipeline-demo"))).toEqual([]);
  const processes = () => execaSync("ps", ["-A", "-ww", "-o", "args="]).stdout.split("\n");
  await expect.poll(() => processes().filter((line) => line.includes(scratch))).toEqual([]);
});
