import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import stringWidth from "string-width";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { coding, honest } from "../support/scripts.ts";
import { asking, turnsOf } from "../support/windows.ts";

// It fills the scrollback, runs the TUI, and then says how that ended and whether the terminal's modes are as before.
const shell = `seq -f 'before %g' 60; modes=$(stty -g)
sh -c 'echo $$ > "$0"; exec "$@"' "$@"; code=$?
[ "$(stty -g)" = "$modes" ] && echo "restored after $code"; sleep 600`;

/** The TUI in a pane of a second tmux server, which plays the person's terminal. */
function openTui({ env, root, scratch }, name, nodeFlags = []) {
  const tmux = (...args) => execaSync("tmux", ["-u", "-L", name, ...args], { env, cwd: root, extendEnv: false }).stdout;
  const pidFile = join(scratch, `${name}.pid`);
  const tui = [process.execPath, ...nodeFlags, packageFile("bin/pipeline.js"), "tui"];
  tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", shell, "sh", pidFile, ...tui);
  onTestFinished(() => tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p");
  const sees = (text) => expect.poll(screen, { timeout: 40_000 }).toMatch(text);
  return {
    tmux,
    screen,
    sees,
    press: (...keys) => tmux("send-keys", ...keys),
    kill: (signal) => process.kill(Number(readFileSync(pidFile, "utf8")), signal),
    async isRestored(code) {
      await sees(`restored after ${code}`);
      expect(tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}")).toBe("0 1");
      const all = tmux("capture-pane", "-p", "-S", "-");
      expect(all.match(/^before \d+$/gm)).toEqual(Array.from({ length: 60 }, (_, line) => `before ${line + 1}`));
      expect(all).not.toMatch(/[│╭╰]/);
    },
  };
}

test("a person goes from a question to a landing by keys alone, and a second TUI that quits stops nothing", async () => {
  const project = await makeProject({
    script: coding((ask) => (ask.text === ask.brief ? asking : /Mind the/.test(ask.text) ? {} : honest(ask))),
    profile: { run: { auto_land: false } },
    // It reads late, so that the TUI has every chance to take what is typed for it.
    env: { EDITOR: 'until [ -e ~/typed ]; do sleep 0.05; done; read -r more; echo "$more" >>' },
  });
  const { press, sees, tmux, isRestored } = openTui(project, "first");
  await sees("Press n to file");
  const second = openTui(project, "second");
  press("n", "Add a feature", "Enter");
  await sees(/needs you 1[^]*Which\?/);
  expect(tmux("display-message", "-p", "#{window_bell_flag}")).toBe("1");
  await second.sees("Which?");
  second.press("q");
  await second.isRestored(0);

  press("t");
  await sees("Tell coder-1");
  tmux("set-buffer", "Mind the gap\nand the ", ";", "paste-buffer", "-p");
  await sees("and the");
  press("C-g");
  await sees("before 60");
  press("step", "Enter");
  await sees(/^step$/m);
  writeFiles(project.home, { typed: "" });
  await sees("and the step");
  press("Enter");
  await sees(/coder-1: (delivered|queued)/);
  await expect.poll(() => turnsOf(project, "coder-1")).toContain("Mind the gap\nand the step");

  press("o");
  await sees("goes back");
  expect(project.tmux("list-clients", "-F", "#W")).toBe("coder-1");
  project.tmux("display-message", "-d", "1", "");
  tmux("resize-window", "-x", "120", "-y", "30");
  await sees(/coder-1 asks #1.*running +needs you 1 +\$0\.04 \/ \$/);
  press("C-b", "d");
  await sees(/1 Items.*╮╭[^]*q quit/);

  process.kill((await project.status()).supervisor.pid, "SIGKILL");
  await sees("The supervisor has gone");
  project.tmux("set-option", "-g", "status-interval", "1");
  press("o");
  await sees("goes back");
  project.tmux("display-message", "-d", "1", "");
  await sees(/coder-1 asks #1.*down +needs you 1/);
  press("C-b", "d");
  await sees("u starts it");
  press("u");
  await sees(/● running[^]*started/);

  press("a", "2", "Enter");
  await sees("Ready to land");
  expect(project.events("entry.closed")).toMatchObject([{ answer: "that" }]);
  press("l");
  await sees(/\+echo right[^]*Land #1 on integration\? \(y\/N\)/);
  expect(project.landed()).toEqual([]);
  press("y");
  await sees("#1 landed on integration");
  expect(project.landed()).toEqual(["Add a feature (#1)"]);
  await sees("landed 1 · needs you 0");
  press("p");
  await expect.poll(() => project.tmux("display-message", "-p", "#{E:status-right}")).toMatch(/^paused +\$0\.08 /);
  press("q");
  await isRestored(0);
  expect((await project.status()).supervisor).not.toBeNull();
});

test("a person tries, amends, rewords, lands, promotes and reverts a change by keys", { tags: "slow" }, async () => {
  const project = await makeProject({
    profile: { run: { auto_land: false } },
    env: { EDITOR: "echo 'Say right' >" },
  });
  project.file(1);
  const { press, sees, screen, tmux } = openTui(project, "first");
  tmux("resize-window", "-x", "200", "-y", "40");
  await sees("needs you 1");
  press("C");
  await sees("#1 is set up");
  writeFiles(screen().match(/\/\S+checkout-1\S+/)[0], { "NOTES.md": "Mine.\n" });
  press("A");
  await sees("#1 has your edits");
  await expect.poll(() => project.item(1)).toMatchObject({ status: "asking" });
  await sees("needs you 1");
  press("m");
  await expect.poll(() => project.events("item.reworded")).toHaveLength(1);
  await expect.poll(() => project.item(1)).toMatchObject({ status: "asking" });
  await sees("needs you 1");
  press("l");
  await sees(/\+Mine\.[^]*\(y\/N\)/);
  press("y");
  await sees("landed 1");
  press("P");
  await sees(/Say right[^]*Merge integration into main\? \(y\/N\)/);
  press("y");
  await expect.poll(() => project.git("-C", project.remote, "log", "-1", "--format=%s", "main")).toMatch(/^Say right/);
  press("R");
  await sees("Revert #1? (y/N)");
  press("y");
  await expect.poll(() => project.landed().at(-1)).toMatch(/^Revert "Say right/);
  expect(project.asks).toHaveLength(2);
});

test("200 odd titles fit through resizes, and every exit gives the terminal back with its scrollback", async () => {
  const project = await makeProject();
  const titles = ["日本語の長い題名".repeat(9), "🎉🚀 party ".repeat(9), "\x1b[2J\x1b]0;taken\x07\x1b[3J wipe"];
  await project.pipeline("pause");
  for (let id = 1; id <= 200; id++) project.file(id, `# ${titles[id % 3]}\n`);
  const { sees, screen, tmux, press, isRestored } = openTui(project, "resized");
  await sees(/1 of 200[^]*日本語[^]*🎉[^]*␛\[2J[^]*q quit/);

  const fits = (columns, rows) =>
    expect
      .poll(() => screen().split("\n"), { timeout: 20_000 })
      .toEqual([
        expect.stringContaining("paused"),
        ...Array.from({ length: rows - 2 }, () =>
          expect.toSatisfy((line) => /^[╭│├╰].*[╮│┤╯]$/.test(line) && stringWidth(line) === columns),
        ),
        expect.stringMatching(/^ [^│]* q quit$/),
      ]);
  await fits(80, 24);
  for (const [columns, rows] of [
    [40, 10],
    [80, 24],
    [80, 12],
    [160, 40],
    [80, 24],
  ]) {
    tmux("resize-window", "-x", String(columns), "-y", String(rows));
    await fits(columns, rows);
  }
  expect(tmux("display-message", "-p", "#{pane_title}")).not.toBe("taken");
  press("q");
  await isRestored(0);

  writeFiles(project.scratch, { "crash.cjs": 'process.on("SIGWINCH", () => { throw new Error("a bug"); });' });
  const ended = openTui(project, "ended");
  const crashed = openTui(project, "crashed", ["--require", join(project.scratch, "crash.cjs")]);
  await ended.sees("1 of 200");
  ended.kill("SIGTERM");
  await ended.isRestored(143);
  await crashed.sees("1 of 200");
  crashed.kill("SIGWINCH");
  await crashed.isRestored(1);
  expect(crashed.screen()).toContain("a bug");
});

test("with no terminal it prints the status, and starts nothing", async () => {
  const { file, pipeline, events } = await makeProject();
  file(1, "# Apples\n");
  const printed = await pipeline("tui");
  expect(printed).toContain("Apples");
  expect(printed).toBe(await pipeline("status"));
  expect(events("supervisor.started")).toEqual([]);
});
