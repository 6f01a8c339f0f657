import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject } from "../support/project.ts";
import { honest } from "../support/scripts.ts";

const kills = Number(process.env.KILLS ?? 6);
const perCall = 0.02;

/** Every issue landed and was closed once, and the journal knows of every model call but those of killed agents. */
async function expectWhole(project, count, lostCalls, retries = 0) {
  const subjects = Array.from({ length: count }, (_, index) => `Issue ${index + 1} (#${index + 1})`);
  expect(project.landed().sort()).toEqual(subjects.sort());
  const folder = join(project.root, ".pipeline/issues");
  for (const name of readdirSync(folder))
    expect(readFileSync(join(folder, name), "utf8").match(/pipeline:closed/g)).toHaveLength(1);
  const { total } = JSON.parse(await project.pipeline("spend", "--json"));
  expect(total.turns).toBeLessThanOrEqual(project.asks.length);
  expect(total.turns).toBeGreaterThanOrEqual(project.asks.length - lostCalls);
  expect(total.costUsd).toBeCloseTo(total.turns * perCall);
  expect(project.events("assignment.opened")).toHaveLength(2 * count + retries);
}

test("kill -9 before and after each kind of effect loses nothing and doubles nothing", async () => {
  const project = await makeProject();
  const hook = packageFile("test/support/crash-at.js");
  let count = 1;
  project.file(count);
  for (const kind of [
    "prepare",
    "ring",
    "collect",
    "check",
    "open",
    "chain",
    "gate",
    "push-chain",
    "resolve",
    "close",
    "clean",
  ]) {
    for (const when of ["before", "after"]) {
      // The hook is given on the command line, so that only the supervisor loads it.
      const run = () =>
        project.run(["run", "--until-idle"], {
          node: ["--import", hook],
          env: { ...project.env, CRASH_AT: `${when} ${kind}` },
        });
      for (let ended = await run(); ended.signal !== "SIGKILL"; ended = await run()) {
        expect(ended.exitCode, ended.stderr).toBe(0);
        expect(count, `${when} ${kind} never came`).toBeLessThan(8);
        project.file(++count);
      }
    }
  }
  await project.drain();
  await expectWhole(project, count, 0);
  expect(project.asks).toHaveLength(2 * count);
  expect(project.events("worker.exited").filter(({ exit }) => exit)).toEqual([]);
});

test(`${kills} kills at random moments, of the supervisor, Pi or the tmux server, land every issue once`, {
  tags: "slow",
  timeout: 60_000 * kills,
}, async () => {
  const seed = Number(process.env.SEED ?? Date.now() % 1e6);
  console.log(`SEED=${seed}`);
  let state = seed;
  const random = (below) => ((state = (state * 48271 + 11) % 2147483647) >> 4) % below;
  const project = await makeProject({ script: honest, profile: { run: { coders: 2 } } });
  let count = 0;
  let agentsKilled = 0;
  const stopped = async () => (await project.status()).items.filter(({ status }) => status === "stopped");
  const ended = () => project.journal().filter(({ type }) => /^item\.(closed|stopped)$/.test(type)).length;

  for (let kill = 0; kill < kills; kill++) {
    if (ended() >= count - 1) for (const _ of "ab") project.file(++count);
    const supervisor = project.run(["run"]);
    const moment = project.journal().length + 3 + random(25);
    await expect.poll(() => project.journal().length >= moment || ended() === count, { interval: 10 }).toBe(true);

    const victim = ["supervisor", "pi", "tmux"][kill % 3];
    const agents =
      project
        .tmux("list-panes", "-a", "-F", "#{pane_dead} #{pane_pid} #{window_name}")
        .match(/(?<=^0 )\d+(?= (coder|reviewer))/gm) ?? [];
    const doomed = {
      supervisor: [],
      pi: agents.slice(0, 1),
      tmux: [project.tmux("display-message", "-p", "#{pid}"), ...agents],
    }[victim];
    for (const pid of doomed.map(Number).filter(Boolean)) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It had just ended by itself.
      }
    }
    agentsKilled += victim === "tmux" ? agents.length : doomed.length;
    supervisor.kill("SIGKILL");
    await supervisor;
  }
  await project.drain();
  // A worker that was killed three times over stops its item, by design.
  const retried = await stopped();
  for (const { id, reason } of retried) {
    expect(reason).toContain("after 2 restarts");
    await project.pipeline("retry", id);
  }
  await project.drain();
  await expectWhole(project, count, agentsKilled, retried.length);
});
