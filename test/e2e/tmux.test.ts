import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { isAlive } from "../../src/is-alive.ts";
import { packageFile } from "../../src/paths.ts";
import { key, makeProject, scratchFolder, writeFiles } from "../support/project.ts";
import { asking, paneOf, turnsOf, untilIdle } from "../support/windows.ts";

const hostile = `
set -g base-index 7
setw -g pane-base-index 3
set -g renumber-windows on
set -g destroy-unattached on
set -s exit-unattached on
set -g default-shell /bin/false
set -g default-command "exit 9"
setw -g remain-on-exit on
setw -g synchronize-panes on
set-hook -g after-new-session "new-window -d -n extra sleep 600"
set-hook -g after-new-window "split-window -d sleep 600"
`;
const script = (ask) => (ask.text === ask.brief ? asking : {});

test("under a hostile tmux.conf and odd paths, a closed window or an exit touches only its own worker", {
  tags: "slow",
}, async () => {
  const project = await makeProject({ script, folder: "my shop.v2", profile: { project: { name: "next.js" } } });
  const { scratch, tmux, worker, events } = project;
  writeFiles(project.home, { ".tmux.conf": hostile });
  const link = join(scratch, "a link.d");
  symlinkSync(scratch, link);
  project.file(1);
  project.file(12);
  const env = { ...project.env, PIPELINE_STATE_DIR: join(link, "state") };
  expect(await project.run(["--project", join(link, "my shop.v2/pipeline.toml"), "up"], { env })).toMatchObject({
    exitCode: 0,
  });
  await untilIdle(project, "coder-1");
  await untilIdle(project, "coder-2");
  expect(tmux("list-windows", "-t", "=pipeline-next-js", "-F", "#W").split("\n")).toEqual(
    expect.arrayContaining(["supervisor", "coder-1", "coder-2"]),
  );
  expect(turnsOf(project, "coder-1")).toEqual([expect.stringMatching(/^Item: 1$/m)]);

  tmux("kill-window", "-t", paneOf(project, "coder-1").pane);
  await expect.poll(() => worker("coder-1")).toMatchObject({ state: "exited" });
  await project.call("tell", { worker: "coder-2", text: "still there?" });
  expect(turnsOf(project, "coder-2")).toEqual([expect.stringMatching(/^Item: 12$/m), "still there?"]);
  await untilIdle(project, "coder-2");

  tmux("send-keys", "-t", paneOf(project, "coder-2").pane, "C-d");
  await expect.poll(() => worker("coder-2")).toMatchObject({ state: "exited" });
  expect(events("worker.exited")).toMatchObject([
    { worker: "coder-1", exit: "is gone: its window was closed" },
    { worker: "coder-2", exit: "exited with status 0" },
  ]);
  expect(await project.pipeline("status")).toContain("exited with status 0");

  await project.pipeline("down");
  expect(tmux("list-panes", "-a", "-F", "#{pane_start_command}")).not.toContain("pipeline:");
});

test("a key exported after the server started arrives unseen, and nothing is concluded while tmux does not answer", {
  tags: "slow",
}, async () => {
  const bin = scratchFolder();
  const real = execaSync("sh", ["-c", "command -v tmux"]).stdout;
  const [hang, hung, calls] = ["hang", "hung", "calls"].map((name) => join(bin, name));
  const slow = `#!/bin/sh\necho "$@" >> ${calls}\n[ -e ${hang} ] && echo $$ >> ${hung} && exec sleep 30\nexec ${real} "$@"\n`;
  writeFileSync(join(bin, "tmux"), slow, { mode: 0o755 });
  const held = Promise.withResolvers();
  const project = await makeProject({
    script: (ask) => (ask.item === "1" ? asking : held.promise),
    env: { PATH: `${bin}:${process.env.PATH}` },
  });
  const { tmux, events, paths } = project;
  const { MADE_UP_KEY: _, ...keyless } = project.env;
  execaSync("tmux", ["-L", project.socket, "new-session", "-d", "sleep", "600"], { env: keyless, extendEnv: false });
  project.file(1);
  project.file(2);
  await project.pipeline("up");
  await untilIdle(project, "coder-1");
  await expect.poll(() => project.asks.map((ask) => ask.key)).toEqual([key, key]);
  const seen = [
    execaSync("ps", ["-o", "args=", "-ww", "-p", String(paneOf(project, "coder-1").pid)]).stdout,
    tmux("show-environment", "-g"),
    ...[calls, paths.journal].map((file) => readFileSync(file, "utf8")),
    JSON.stringify(project.log("coder-1")),
  ];
  expect(seen.join("\n")).not.toContain(key);

  writeFileSync(hang, "");
  try {
    // A process that has gone makes the supervisor ask tmux at once.
    process.kill(paneOf(project, "coder-1").pid, "SIGKILL");
    await expect.poll(() => existsSync(hung) && readFileSync(hung, "utf8")).toMatch(/\n/);
    const since = project.journal().length;
    held.resolve(asking);
    await untilIdle(project, "coder-2");
    await expect.poll(() => readFileSync(hung, "utf8")).toMatch(/\n.*\n/);
    expect(
      project
        .journal()
        .slice(since)
        .filter(({ type }) => /^(worker.exited|effect)/.test(type)),
    ).toEqual([]);
  } finally {
    rmSync(hang);
  }
  process.kill(Number(readFileSync(hung, "utf8").trim().split("\n").at(-1)));
  await expect.poll(() => events("worker.exited")).toMatchObject([{ worker: "coder-1" }]);
  expect(isAlive(paneOf(project, "coder-2").pid)).toBe(true);
});

test("attach works from outside tmux, from another server and from the same one, each with a way back", async () => {
  const { env, root, tmux, socket, pipeline, run } = await makeProject();
  // A second server plays the person's terminal.
  const terminal = (...args) =>
    execaSync("tmux", ["-L", "terminal", ...args], { env, cwd: root, extendEnv: false }).stdout;
  terminal("new-session", "-d", "sleep", "600");
  onTestFinished(() => terminal("kill-server"));
  const attach = [process.execPath, packageFile("bin/pipeline.js"), "attach"];
  const clients = () => tmux("list-clients", "-F", "#S #W");
  const screen = () => terminal("capture-pane", "-p");
  await pipeline("up");
  expect((await run(["attach", "nobody"])).stderr).toContain('There is no window "nobody". There are: supervisor.');

  for (const { where, hint } of [
    { where: ["-u", "TMUX"], hint: "C-b d goes back" },
    { where: [], hint: "C-b C-b d goes back" },
  ]) {
    terminal("new-window", "env", ...where, "sh", "-c", '"$@"; echo "back with $?"; sleep 600', "sh", ...attach);
    await expect.poll(clients).toBe("pipeline-shop supervisor");
    await expect.poll(screen).toContain(hint);
    terminal("send-keys", "C-b", "d");
    await expect.poll(screen).toContain("back with 0");
  }

  terminal(
    "new-window",
    "env",
    "-u",
    "TMUX",
    "tmux",
    "-L",
    socket,
    "new-session",
    "-s",
    "mine",
    "-n",
    "shell",
    "sh",
    "-c",
    '"$@"; sleep 600',
    "sh",
    ...attach,
  );
  await expect.poll(clients).toBe("pipeline-shop supervisor");
  await expect.poll(screen).toContain("C-b L goes back");
  terminal("send-keys", "C-b", "L");
  await expect.poll(clients).toBe("mine shell");
});
