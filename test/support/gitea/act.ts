import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { packageFile } from "../../../src/paths.ts";
import { scratchFolder } from "../project.ts";
import { registerRunner } from "./runner.ts";

const program = packageFile("node_modules/.act/bin/act");

/** Whether to skip the tests that need the `act` of `bin/setup --tests`. In CI they fail instead. */
export const lacksAct = !existsSync(program) && !process.env.CI;

/**
 * Takes each job that Gitea Actions queues, and has `act` run its workflow file on this machine, until the test ends.
 * `before` may hold a job, or give a result in place of running it. Gives the list of the jobs taken so far.
 */
export async function runJobs(gitea, repository, before) {
  const runner = await registerRunner(gitea, repository);
  const home = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" };
  const jobs = [];
  let over = false;

  async function act({ ref, sha }) {
    const cwd = join(home, `job-${jobs.length}`);
    const options = { env, extendEnv: false, stdin: "ignore" } as const;
    await execa("git", ["clone", "--quiet", "--shared", "--no-checkout", repository.folder, cwd], options);
    await execa("git", ["checkout", "--quiet", "-B", ref.replace("refs/heads/", ""), sha], { ...options, cwd });
    const offline = ["--no-cache-server", "--action-offline-mode", "--container-daemon-socket=-"];
    const args = ["push", "--workflows=.gitea/workflows", "--platform=tests=-self-hosted", ...offline];
    const { failed, all } = await execa(program, args, { ...options, cwd, reject: false, all: true });
    return [failed ? "RESULT_FAILURE" : "RESULT_SUCCESS", all.split("\n")];
  }

  async function work() {
    while (!over) {
      const task = await runner.take();
      if (task) {
        const job = { ref: task.context.ref, sha: task.context.sha };
        jobs.push(job);
        const result = await before(job);
        await runner.report(task, ...(result ? [result, ["stopped"]] : await act(job)));
      } else await sleep(300);
    }
  }

  const working = work();
  onTestFinished(() => {
    over = true;
    return Promise.race([working, sleep(5000)]);
  });
  return jobs;
}
