import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

test("edits to an issue and to the checks void what was judged on them, and nothing else", async () => {
  const script = coding((ask) => {
    if (ask.text.includes("+Say it twice.")) return { calls: [bash("echo twice > src/twice"), done()] };
    if (ask.text.includes("+Say it thrice.")) return { calls: [bash("echo thrice > src/thrice"), done()] };
    if (ask.text.includes("no-licence")) return { calls: [bash("echo free > LICENSE"), done()] };
    return { calls: [feature(1), bash("until [ -e .git/go ]; do sleep 0.1; done"), done()] };
  });
  const project = await makeProject({ script, profile: { run: { auto_land: false } } });
  const { file, status, events, asks, pipeline, run } = project;
  const reviews = () => asks.filter(({ role }) => role === "reviewer");
  const untilReady = (count) =>
    expect.poll(async () => [reviews().length, (await status()).queue[0]?.kind]).toEqual([count, "land"]);
  file(1, "# Greet\n\nSay it.\n");
  await pipeline("up");

  // The edit waits behind a turn that ends with `done`.
  await expect.poll(async () => (await project.worker("coder-1"))?.tool).toContain("until");
  file(1, "# Greet\n\nSay it twice.\n");
  await expect.poll(() => JSON.stringify(events("worker.logged"))).toContain('"taken"');
  writeFiles(project.paths.tree("item-1"), { "work/.git/go": "" });
  await untilReady(1);
  expect(reviews()[0].brief).toMatch(/Say it twice[^]*src\/twice/);

  const late = await run(["tell", "coder-1", "One more thing."]);
  expect(late).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("pipeline send-back 1") });

  file(1, "# Greet\n\nSay it thrice.\n");
  await untilReady(2);
  expect(reviews()[1].brief).toMatch(/Say it thrice[^]*src\/thrice/);

  const [paid, { queue }] = [asks.length, await status()];
  file(1, "---\nlabels: docs\n---\n# Greet warmly\r\n\r\nSay   it\r\nthrice.\r\n");
  await expect.poll(async () => (await project.item(1)).title).toBe("Greet warmly");
  expect([asks.length, (await status()).queue]).toEqual([paid, queue]);

  // The landing is asked for before the watch can have seen the new check.
  project.configure({
    checks: { rungs: [{ name: "licence", run: "[ ! -e src/f1.sh -o -e LICENSE ] || ! echo no-licence" }] },
  });
  await expect(project.call("land", { item: "1" })).rejects.toThrow(/Not (ready to land|landed)/);
  expect(project.landed()).toEqual([]);
  await untilReady(3);

  file(1, "# Greet at last\n\nSay it thrice.\n");
  await expect.poll(async () => (await project.item(1)).title).toBe("Greet at last");
  const checked = () => events("effect.done").filter(({ kind }) => kind === "check").length;
  const before = checked();
  await pipeline("land", "1", "--apply");
  expect([project.landed(), checked()]).toEqual([["Greet at last (#1)"], before]);
  await expect.poll(async () => (await project.item(1)).status).toBe("closed");
  expect((await run(["start", "1"])).stderr).toContain("The issue of #1 is closed. Open it again first.");
});

test("a different issue under an old number starts clean, and the old work is kept", { tags: "slow" }, async () => {
  const script = coding((ask) => ({ calls: [feature(ask.brief.includes("Second") ? "new" : "old"), done()] }));
  const project = await makeProject({ script, profile: { run: { auto_land: false } } });
  const { file, status, pipeline } = project;
  file(1, "# First\n");
  await pipeline("up");
  await expect.poll(async () => (await status()).queue[0]?.kind).toBe("land");
  rmSync(join(project.root, ".pipeline/issues/1.md"));
  await expect.poll(async () => (await status()).queue[0]?.kind).toBe("stop");
  await pipeline("answer", (await status()).queue[0].id, "abandon");

  file(1, "# Second\n");
  await expect.poll(async () => (await status()).queue[0]?.kind).toBe("land");
  await pipeline("land", "1", "--apply");
  const files = project.git("-C", project.remote, "ls-tree", "-r", "--name-only", "integration");
  expect([files.includes("fnew.sh"), files.includes("fold.sh")]).toEqual([true, false]);
  const old = await project.call("show", { item: "1-old" });
  expect(old).toMatchObject({ title: "First", status: "closed" });
  expect(readFileSync(join(old.tree, "src/fold.sh"), "utf8")).toBe("echo right\n");
  expect(await pipeline("transcript", "1-old")).toContain("fold.sh");
  expect(await pipeline("add", "Third")).toBe("2");
});
