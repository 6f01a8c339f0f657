import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bareGit } from "../../src/git/git.ts";
import { snapshotOf } from "../../src/journal/snapshot.ts";
import { readRecord } from "../../src/records/files.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { makeProject } from "../support/project.ts";

test("an archived item is still found and can be opened again, and its records go only when asked", {
  tags: "slow",
}, async () => {
  const p = await makeProject({ profile: { watchdog: { park: "100ms" } } });
  const text = "---\nmilestone: v1\n---\n# Issue 1\n";
  const json = async (...args) => JSON.parse(await p.pipeline(...args, "--json"));
  p.file(1, text);
  await p.pipeline("up");
  await expect.poll(() => p.events("effect.done").some(({ kind }) => kind === "clean")).toBe(true);
  await expect.poll(async () => (await p.status()).workers).toEqual([]);
  const known = async () => ({
    items: await Promise.all(["show", "log", "diff", "check-logs"].map((name) => p.call(name, { item: "1" }))),
    spend: await p.call("spend"),
    landed: (await p.call("period")).landed,
    milestones: (await p.status()).milestones,
  });
  const before = await known();
  const { log } = workerFiles(p.paths.worker("coder-1"));
  const conversation = readFileSync(log, "utf8");

  const snapshot = snapshotOf(p.paths.journal);
  mkdirSync(snapshot);
  p.configure({ archive: { keep: 0 } });
  await expect.poll(p.status).toMatchObject({ items: [], problems: [{ task: "saving a snapshot" }] });
  rmdirSync(snapshot);
  const git = bareGit(p.paths.mirror);
  await git(["hash-object", "-w", "--stdin"], { input: "No ref reaches this." });
  const objects = () => git(["cat-file", "--batch-all-objects", "--batch-check"]);
  const held = await objects();
  const cleaned = await json("clean");
  expect(cleaned).toMatchObject({ removed: [], kept: [], removedRecords: 0 });
  expect(cleaned.space.find(({ name }) => name === "mirror").bytes).toBeGreaterThan(0);
  expect(await git(["count-objects"])).toMatch(/^0 objects/);
  expect(await objects()).toBe(held);
  expect([existsSync(log), readRecord(log)]).toEqual([false, conversation]);
  expect(await known()).toEqual(before);
  expect((await p.run(["start", "1"])).stderr).toContain("The issue of #1 is closed");

  expect((await p.run(["clean", "--older-than", "soon"])).exitCode).toBe(2);
  expect((await json("clean", "--older-than", "1d")).removedRecords).toBe(0);
  expect(await p.pipeline("clean", "--older-than", "0d")).toContain("Removed 3 folders");
  expect(readdirSync(p.paths.worker(""))).toEqual([]);

  // Its number is not given out again, even with its file gone.
  await p.pipeline("pause");
  await p.pipeline("down");
  const file = join(p.root, ".pipeline/issues/1.md");
  const closed = readFileSync(file);
  rmSync(file);
  expect(await p.pipeline("add", "Another", "--body", "Depends on: #1")).toBe("2");
  expect(await json("show", "1")).toEqual(before.items[0]);

  writeFileSync(file, closed);
  await p.pipeline("up");
  expect((await p.item(2)).reason).not.toContain("#1");
  p.file(1, text);
  await expect.poll(() => p.item(1)).toMatchObject({ status: "queued", costUsd: before.items[0].costUsd });
  // Its cost stays, but it no longer counts as landed.
  const unlanded = (rows) => rows.map((row) => ({ ...row, landed: 0, usdPerLanded: null, firstAttemptShare: null }));
  const { byModel, byStep } = before.spend;
  expect(await p.call("spend")).toEqual({ ...before.spend, byModel: unlanded(byModel), byStep: unlanded(byStep) });
  expect((await p.status()).milestones).toEqual([{ ...before.milestones[0], closed: 0 }]);
  expect(await p.call("log", { item: "1" })).toEqual(expect.arrayContaining(before.items[1]));
});
