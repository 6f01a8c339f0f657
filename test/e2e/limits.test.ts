import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, honest } from "../support/scripts.ts";

const past = (limit) => "x".repeat(limit + 1);

test("a message, an issue, a diff and a log line past their limits are refused by name, and other work goes on", {
  tags: "slow",
}, async () => {
  const asked = new Set();
  const script = coding((ask) => {
    if (asked.has(ask.item)) return honest(ask);
    asked.add(ask.item);
    if (ask.item === "2") return new Promise(() => {});
    return { calls: [bash(`yes ${"x".repeat(999)} | head -c ${limits.diff} > big.txt`), done()] };
  });
  const project = await makeProject({ script });
  const { run, item, pipeline } = project;
  project.file(1);
  project.file(3, `# Long\n\n${past(limits.issue)}`);
  await pipeline("up");
  await expect.poll(async () => (await item(1)).reason).toContain(`larger than the limit of ${limits.diff} bytes`);
  expect(await pipeline("status")).toContain(`3.md is larger than the limit of ${limits.issue} bytes`);

  const told = await run(["tell", "coder-1", "-"], { input: past(limits.message) });
  expect(told).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`limit of ${limits.message} bytes`) });
  const added = await run(["add", "Long", "--body", "-"], { input: past(limits.issue) });
  expect(added).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("larger than the limit") });

  project.file(2);
  await expect.poll(() => asked.has("2")).toBe(true);
  const { name } = (await project.status()).workers.find((worker) => worker.item === "2");
  appendFileSync(workerFiles(project.paths.worker(name)).log, past(limits.logLine));
  await expect.poll(async () => (await item(2)).reason).toContain(`longer than the limit of ${limits.logLine} bytes`);
  await pipeline("retry", "2");
  await expect.poll(project.landed).toEqual(["Issue 2 (#2)"]);

  rmSync(join((await project.call("show", { item: "1" })).tree, "big.txt"));
  await pipeline("retry", "1");
  await expect.poll(project.landed).toContain("Issue 1 (#1)");
});

test("past the limit of open items nothing is filed, and a notice says that issues are left out", {
  tags: "slow",
}, async () => {
  const project = await makeProject();
  for (let id = 1; id <= limits.items + 1; id++) project.file(id);
  const full = `${limits.items} items are open, which is the limit`;
  expect(await project.run(["add", "One more"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(full) });
  const { items, queue } = await project.status();
  expect(items).toHaveLength(limits.items);
  expect(queue).toMatchObject([{ kind: "notice", text: expect.stringContaining(full) }]);
});
