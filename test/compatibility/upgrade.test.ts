import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { done, feature, honest } from "../support/scripts.ts";
import { asking, untilIdle } from "../support/windows.ts";
import { buildReleased, hasReleasedCommit } from "./released.ts";

const managersCalls = [
  ["status", {}],
  ["look", { path: "src/greet.sh" }],
  ["point", { milestone: "v2" }],
];

test.skipIf(!hasReleasedCommit && !process.env.CI)(
  "a supervisor that replaces 0.1.0 adopts its workers, its question and its job (needs the git history)",
  async () => {
    const released = await buildReleased();
    const killed = Promise.withResolvers<void>();
    const upgraded = Promise.withResolvers<void>();
    const job = "echo run >> ../runs; until test -e ../go; do sleep 0.1; done; echo finished";
    const project = await makeProject({
      profile: {
        roles: { manager: ["scripted/spare"] },
        run: { coders: 3 },
        schedule: [{ name: "audit", cron: "0 0 29 2 *", run: job }],
      },
      // At the upgrade #1 is being coded, #2 has asked a question, and the review of #3 ends while no supervisor runs.
      async script(ask) {
        const { model, role, item, step, text, brief } = ask;
        if (model === "spare") return text.includes("Look around.") && step === 0 ? { calls: managersCalls } : {};
        if (role === "coder" && item === "1")
          return upgraded.promise.then(() => ({ calls: [step ? done() : feature(1)] }));
        if (role === "coder" && item === "2" && text === brief) return asking;
        if (role === "reviewer" && item === "3") await killed.promise;
        return honest(ask);
      },
    });
    const { pipeline, status, tmux, scratch } = project;
    const modelCalls = () =>
      project.asks.flatMap(({ model, role, item }) => (model === "spare" ? [] : `${role} #${item}`)).sort();
    // A reviewer's window closes with its item.
    const processes = () =>
      tmux("list-panes", "-a", "-F", "#{window_name} #{pane_id} #{pane_pid} #{pane_dead}")
        .split("\n")
        .filter((line) => !/^(supervisor|reviewer)/.test(line))
        .sort();
    const runs = () => readFileSync(join(scratch, "runs"), "utf8");

    for (const id of [1, 2]) project.file(id);
    project.file(3, "---\nmilestone: v2\n---\n# Issue 3\n");
    const old = execa(process.execPath, [released, "run"], {
      cwd: project.root,
      env: project.env,
      extendEnv: false,
      reject: false,
    });
    onTestFinished(() => void old.kill("SIGKILL"));
    await expect.poll(modelCalls).toEqual(["coder #1", "coder #2", "coder #3", "reviewer #3"]);
    await expect.poll(async () => (await status()).queue).toMatchObject([{ id: "q1", item: "2", kind: "question" }]);
    await project.call("run-now", { name: "audit" });
    await expect.poll(runs).toBe("run\n");
    const before = { status: await status(), processes: processes() };
    expect(before.processes.map((line) => line.split(" ")[0])).toEqual([
      "coder-1",
      "coder-2",
      "coder-3",
      "jobs",
      "manager",
    ]);

    expect(await pipeline("show", "3"), "the new command reads the old supervisor").toContain("Adds f3.");
    expect(await pipeline("status")).toContain("Issue 2");

    old.kill("SIGKILL");
    await old;
    killed.resolve();
    await expect.poll(() => JSON.stringify(project.log("reviewer-1"))).toContain('"verdict":"READY"');
    await pipeline("up");
    await expect.poll(project.landed).toEqual(["Issue 3 (#3)"]);
    expect(processes()).toEqual(before.processes);
    expect(await status()).toMatchObject({ queue: before.status.queue, schedules: [{ state: "running" }] });

    await untilIdle(project, "manager");
    await pipeline("tell", "manager", "Look around.");
    await expect
      .poll(() => project.asks.findLast(({ model }) => model === "spare").results)
      .toEqual([
        expect.stringContaining('"id":"q1"'),
        expect.stringContaining("echo hello"),
        expect.stringContaining("v2"),
      ]);

    upgraded.resolve();
    await expect.poll(project.landed).toEqual(["Issue 3 (#3)", "Issue 1 (#1)"]);
    await pipeline("answer", "q1", "Use tabs.");
    await expect.poll(project.landed).toEqual(["Issue 3 (#3)", "Issue 1 (#1)", "Issue 2 (#2)"]);
    const answered = project.asks.findLast(({ role, item }) => role === "coder" && item === "2");
    expect(JSON.stringify(answered.request.messages)).toMatch(/Which\?.*Use tabs/);
    expect(modelCalls()).toEqual([
      "coder #1",
      "coder #1",
      "coder #2",
      "coder #2",
      "coder #3",
      "reviewer #1",
      "reviewer #2",
      "reviewer #3",
    ]);
    await expect.poll(async () => (await project.call("spend")).total.turns).toBe(project.asks.length);
    const opened = project
      .events("effect.started")
      .flatMap(({ effect }) => (effect.kind === "open" ? effect.worker : []));
    expect(opened).toEqual([...new Set(opened)]);

    writeFiles(scratch, { go: "" });
    await expect
      .poll(async () => (await status()).schedules)
      .toMatchObject([{ state: "waiting", last: { failure: null } }]);
    expect(readFileSync((await status()).schedules[0].last.log, "utf8")).toBe("finished\n");
    expect(runs()).toBe("run\n");
    expect(processes()).toEqual(before.processes.filter((line) => !line.startsWith("jobs")));
  },
);
