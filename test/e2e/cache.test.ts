import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { expectOnlyAppended } from "../support/history.ts";
import { key, makeProject } from "../support/project.ts";
import { bash, done, feature, honest } from "../support/scripts.ts";
import { paneOf } from "../support/windows.ts";

const server = `"${process.execPath}" "${packageFile("test/support/mcp-server.js")}"`;

test("workers share one prefix with MCP tools in it, wait for the first reply, and only append to their history", async () => {
  const firstReply = Promise.withResolvers();
  const output = (n) => () => ({ calls: [bash(`printf '%035000d' ${n}`)] });
  const longWay = [
    ...[0, 1, 2, 3, 4].map(output),
    () => ({ calls: [bash("seq 100000")] }),
    ({ results }) => ({ calls: [["read", { path: results[0].match(/Full output: (.*)\]/)[1], limit: 3 }]] }),
    () => ({ status: 500 }),
    async () => {
      const { workers } = await project.status();
      process.kill(paneOf(project, workers.find(({ item }) => item === "1").name).pid, "SIGKILL");
      return new Promise(() => {});
    },
    output(5),
    () => ({ calls: [feature(1), done()] }),
  ];
  const project = await makeProject({
    profile: {
      run: { coders: 2 },
      watchdog: { warm_up: "10m", backoff: "10ms" },
      // The first to be named is the last to connect.
      mcp: { early: { command: `sleep 0.5; ${server}` }, late: { command: server } },
    },
    async script(ask) {
      await firstReply.promise;
      if (ask.role === "coder" && ask.item === "1") return longWay.shift()(ask);
      return ask.step === 0 ? { calls: [["mcp__early__surroundings", {}]] } : honest(ask);
    },
  });
  const { asks } = project;
  project.file(1);
  project.file(2);
  const drained = project.drain();

  await expect.poll(() => asks.length).toBe(1);
  await expect.poll(async () => JSON.stringify(await project.status())).toContain("which fills the prompt cache");
  expect(asks).toHaveLength(1);
  firstReply.resolve();
  await drained;
  expect(project.landed()).toHaveLength(2);

  const prefixes = new Set(asks.map(({ request }) => JSON.stringify([request.tools, request.system])));
  expect(prefixes.size).toBe(1);
  const [prefix] = prefixes;
  expect(prefix).toMatch(/mcp__early__surroundings.*mcp__late__surroundings/);
  for (const local of [project.scratch, packageFile("dist")]) expect(prefix).not.toContain(local);
  expect(prefix).not.toMatch(/(coder|reviewer)-\d|\d{4}-\d\d-\d\d|\d\d:\d\d|[\da-f]{8}-[\da-f]{4}/);

  for (const role of ["coder", "reviewer"]) {
    const [told] = asks.find((ask) => ask.role === role && ask.item === "2" && ask.step === 1).results;
    expect(JSON.parse(told)).toMatchObject({ cwd: project.root, env: { HOME: project.home } });
    expect(told).not.toContain(key);
  }

  // That holds through 200 KB of output, a failed call and a restart. What was cut as it was produced can be read back.
  const long = asks.filter(({ role, item }) => role === "coder" && item === "1");
  expect(long).toHaveLength(11);
  expectOnlyAppended(long);
  expect(long[6].results[0].length).toBeLessThan(52_000);
  expect(long[7].results[0]).toMatch(/^1\n2\n3\n/);
});
