import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { workerFiles } from "../../src/workers/setup.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding } from "../support/scripts.ts";
import { asking, lacksNewestTmux, newestTmuxPath, paneOf, turnsOf, untilIdle } from "../support/windows.ts";

const coder = "coder-1";

async function idleCoder(reply = () => ({}), profile = {}, env = {}) {
  const project = await makeProject({
    profile,
    env,
    script: coding((ask) => (ask.text === ask.brief ? asking : reply(ask))),
  });
  project.file(1);
  await project.pipeline("up");
  await untilIdle(project, coder);
  const { pane } = paneOf(project, coder);
  return {
    ...project,
    pane,
    tell: (text) => project.call("tell", { worker: coder, text }),
    keys: (...keys) => project.tmux("send-keys", "-t", pane, ...keys),
    screen: () => project.tmux("capture-pane", "-p", "-t", pane),
    turns: () => turnsOf(project, coder).slice(1),
    idle: () => untilIdle(project, coder),
    rings: () => project.events("effect.started").filter(({ effect }) => effect.kind === "ring").length - 1,
  };
}

const exact = "a message arrives once and exact, whatever its text and whatever a person does in the window";
test(exact, () => deliverAll({}));
test.skipIf(lacksNewestTmux)(`on conda-forge's tmux, ${exact}`, { tags: ["slow"] }, async () => {
  const env = { PATH: newestTmuxPath };
  expect((await execa("sh", ["-c", "command -v tmux"], { env })).stdout).toContain("node_modules/.tmux/");
  await deliverAll(env);
});

async function deliverAll(env) {
  const { pane, tell, keys, screen, turns, idle, rings, tmux, run, pipeline, log, asks } = await idleCoder(
    undefined,
    {},
    env,
  );
  const said = [];
  const arrives = async (text, send = tell) => {
    await send(text);
    said.push(text);
    await idle();
    expect(turns()).toEqual(said);
  };
  for (const text of [
    "!echo hi",
    "/new",
    "ends in \\",
    "a\tb\t",
    "a\r\nb\r\n",
    "\n\n a \n\n",
    "a\u2028é🙂",
    "same",
    "same",
  ])
    await arrives(text);
  await arrives("--force it", (text) => pipeline("tell", coder, text));
  await arrives(`\n${"0123456789 é\t".repeat(15_000)}\r\n`, async (input) => {
    expect(await run(["tell", coder, "-"], { input })).toMatchObject({ exitCode: 0, stdout: "delivered" });
  });

  tmux("copy-mode", "-t", pane);
  await arrives("in copy mode");
  expect(tmux("display-message", "-p", "-t", pane, "#{pane_in_mode}")).toBe("1");
  keys("-X", "cancel");

  keys("-l", "my own draft");
  await expect.poll(screen).toContain("my own draft");
  await arrives("past a draft");
  keys("Enter");
  said.push("my own draft");
  await expect.poll(turns).toEqual(said);
  await expect.poll(() => asks.at(-1).text).toBe("my own draft");
  await idle();

  keys("/model", "Enter");
  await expect.poll(screen).toContain("spare");
  await arrives("past a picker");
  expect(screen()).toContain("spare");
  keys("Escape");
  await expect.poll(screen).not.toContain("spare");

  keys("/new", "Enter");
  await expect.poll(screen).toContain("keeps one conversation");
  await arrives("in the same conversation");
  expect(log(coder).filter(({ type }) => type === "session")).toHaveLength(1);

  const burst = ["one", "two", "three", "four"];
  await Promise.all(burst.map(tell));
  await idle();
  expect(turns().slice(said.length).sort()).toEqual(burst.toSorted());
  expect(rings()).toBe(said.length - 1 + burst.length);
}

test("a message waits behind a long tool call, and one that is never heard is rung four times and flagged", async () => {
  const waiting = bash("touch started; until [ -e go ]; do sleep 0.05; done");
  const reply = ({ text, step }) => (text === "work" && step === 0 ? { calls: [waiting] } : {});
  const project = await idleCoder(reply, { watchdog: { ring: "1s" } });
  const { pane, tell, turns, idle, rings, tmux, run, events, status, paths } = project;

  const tree = JSON.parse(readFileSync(workerFiles(paths.worker(coder)).setup, "utf8")).cell.cwd;
  await tell("work");
  await expect.poll(() => existsSync(join(tree, "started"))).toBe(true);
  expect(await tell("meanwhile")).toEqual({ outcome: "queued behind its turn" });
  const before = rings();
  // The call has to outlast the time after which an idle worker is rung again.
  await expect.poll(() => Date.now() - Date.parse(events("message.sent").at(-1).at)).toBeGreaterThan(1500);
  writeFiles(tree, { go: "" });
  await idle();
  expect(turns()).toEqual(["work", "meanwhile"]);
  expect(rings()).toBe(before);
  expect(events("message.undelivered")).toEqual([]);

  // A pane that takes no input stands for an agent behind a dialog.
  tmux("select-pane", "-d", "-t", pane);
  await project.pipeline("answer", (await status()).queue[0].id, "1");
  const lost = await run(["tell", coder, "anyone there?"]);
  expect(lost).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("message not delivered") });
  expect(rings()).toBe(before + 2 * 4);
  expect((await status()).queue).toMatchObject([
    { kind: "worker", text: expect.stringContaining("message not delivered") },
  ]);
  expect(turns()).toEqual(["work", "meanwhile"]);
});

test("a message that waits behind a turn comes back to the person when its item is stopped", async () => {
  const reply = ({ text, step }) => (text === "work" && step === 0 ? { calls: [bash("tail -f /dev/null")] } : {});
  const { tell, asks, status, pipeline, run, events } = await idleCoder(reply);
  await tell("work");
  await expect.poll(async () => (await status()).workers[0].tool).toContain("tail");
  expect(await tell("use the other parser")).toEqual({ outcome: "queued behind its turn" });

  await pipeline("stop", "1");
  await expect.poll(async () => (await status()).workers).toEqual([]);
  const { items, queue } = await status();
  expect(items).toMatchObject([{ status: "stopped" }]);
  const text = `Message not delivered: ${coder} was closed before it read this.\n\nuse the other parser`;
  expect(queue).toMatchObject([{ kind: "notice", text, options: ["dismiss"] }]);
  expect(events("message.returned")).toHaveLength(1);
  expect(asks.map(({ text }) => text)).not.toContain("use the other parser");
  expect((await run(["log"])).stdout).toContain(`${coder}: message not delivered`);

  await pipeline("answer", queue[0].id, "dismiss");
  expect((await status()).queue).toEqual([]);
});
