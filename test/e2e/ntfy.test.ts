import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lacksNtfy, makeNtfy } from "../support/ntfy.ts";
import { makeProject } from "../support/project.ts";
import { coding, honest } from "../support/scripts.ts";

test.skipIf(lacksNtfy)("a phone answers and lands, once, whichever side was down", { tags: ["slow"] }, async () => {
  const ntfy = await makeNtfy();
  const question = `Which format? ${"長".repeat(3000)}`;
  const asks = { calls: [["ask", { question, options: ["CSV", "JSON, in lines", "XML", "YAML"] }]] };
  const project = await makeProject({
    script: coding((ask) => (ask.text === ask.brief ? asks : honest(ask))),
    profile: { run: { auto_land: false }, notify: { ntfy: `${ntfy.url}/closed`, ntfy_token_file: ntfy.tokenFile } },
  });
  project.file(1);
  await project.pipeline("up");
  const failing = async () => (await project.status()).problems.map(({ task }) => task);
  await expect.poll(failing).toEqual(["listening to ntfy", "ntfy"]);
  await ntfy.start();
  await expect.poll(() => ntfy.notices("closed")).toHaveLength(1);
  const [asked] = await ntfy.notices("closed");
  expect(asked.title).toBe("shop: q1 question on #1 Issue 1");
  expect(asked.message).toMatch(/^Which format\?[^]*4 YAML[^]*pipeline answer q1/);
  expect(asked.actions.map(({ label }) => label)).toEqual(["CSV", "JSON, in lines", "XML"]);

  // A tap waits on the server while no supervisor runs, and those after it find nothing to answer.
  await project.pipeline("down");
  for (const index of [1, 1, 0]) await ntfy.tap(asked.actions[index]);
  await project.pipeline("up");
  await expect.poll(() => ntfy.notices("closed")).toHaveLength(2);
  const [, ready] = await ntfy.notices("closed");
  const { change } = await project.call("show", { item: "1" });
  expect(ready.message).toContain(change.head.slice(0, 10));
  expect(project.events("entry.closed")).toMatchObject([{ answer: "JSON, in lines" }]);

  // The listener comes back after the server does.
  await ntfy.stop();
  await ntfy.start();
  await ntfy.tap(ready.actions[0]);
  await expect.poll(project.landed).toHaveLength(1);
  expect(project.events("ntfy.tapped")).toMatchObject([{ label: "JSON, in lines" }, { label: "land" }]);
  expect(await project.pipeline("log")).toContain('"land" was tapped for q2');
  expect(await project.pipeline("report")).toMatch(/Outages[^]*ntfy, from .* to .*cannot be reached/);
  expect(readFileSync(project.paths.journal, "utf8")).not.toContain(ntfy.token);
  expect(await project.pipeline("doctor")).toMatch(/ntfy: .*closed to others/);
});
