import { networkInterfaces } from "node:os";
import { delimiter } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject } from "./project.ts";

const isOffline = () => Object.values(networkInterfaces()).every((addresses) => addresses.every((one) => one.internal));

/** Claude Code can call its vendor whatever it is told, so its tests run again in a namespace with only loopback. */
export function offline(file, define) {
  if (process.env.PIPELINE_TEST_OFFLINE) return define();
  test.runIf(process.platform === "linux")(
    "passes in a loopback-only network namespace",
    { tags: "slow", timeout: 400_000 },
    async () => {
      const vitest = [process.execPath, packageFile("node_modules/vitest/vitest.mjs"), "run", file];
      const { exitCode, all } = await execa(
        "bwrap",
        ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/", ...vitest],
        {
          env: { PIPELINE_TEST_OFFLINE: "1" },
          all: true,
          reject: false,
        },
      );
      expect(exitCode, all).toBe(0);
    },
  );
}

/** A project that can use both kinds of agent on the scripted model, with this package's own Claude Code. */
export async function makeMixedProject({ claude = { key_env: "MADE_UP_KEY" }, ...options }) {
  if (!isOffline()) throw new Error("Claude Code is started only where there is no network but loopback.");
  const PATH = [packageFile("node_modules/.bin"), process.env.PATH].join(delimiter);
  const project = await makeProject({ ...options, env: { PATH } });
  const models = ["coder", "reviewer"].map((id) => ({ id, cost: { input: 10, output: 100 } }));
  const providers = { "claude-code": { base_url: project.model.url, models, ...claude } };
  const configure = (changes) => project.configure({ providers, ...changes });
  configure({});
  return { ...project, configure };
}
