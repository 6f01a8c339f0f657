import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage, startWeb } from "../support/page.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

test("the morning shows what happened, what was said, and every project", { tags: ["slow"] }, async () => {
  let tries = 0;
  const coder = coding((ask) => {
    if (ask.item === "2") return { calls: [["ask", { question: "Which format?" }]] };
    return { text: "I look first.", calls: [bash("echo $((6 * 7))"), feature(1, tries++ ? "right" : "wrong"), done()] };
  });
  const project = await makeProject({
    profile: { roles: { manager: ["scripted/spare"] }, run: { coders: 1 }, archive: { keep: 0 } },
    script: (ask) => (ask.model === "spare" ? { text: "No ruling covers it.\n\nAsk the maintainer." } : coder(ask)),
  });
  const { pipeline, paths } = project;
  project.file(1);
  project.file(2, "---\nafter: [1]\n---\n# Issue 2\n");
  project.file(3, "---\nafter: [2]\n---\n# Issue 3\n");
  await pipeline("up");
  await expect.poll(async () => (await project.status()).queue).toHaveLength(1);
  await expect.poll(() => project.events("item.closed")).toHaveLength(1);

  const report = JSON.parse(await pipeline("report", "--json"));
  expect(report).toMatchObject({
    landed: [{ id: "1" }],
    waiting: [
      { item: "2", entry: "q1", reason: "Which format?" },
      { item: "3", reason: expect.stringContaining("#2") },
    ],
    rework: [{ id: "1", after: ["checks"] }],
  });
  expect(report.spent.costUsd).toBeCloseTo((await project.call("spend")).total.costUsd);
  expect(report.spent.costUsd).toBeGreaterThan(report.usdPerLanded);
  expect(await pipeline("report")).toMatch(/1 landed[^]*Needs you\nq1 #2 .*Which format\?[^]*went back 1 time: checks/);
  expect(await pipeline("log")).toContain("the manager says: No ruling covers it. Ask the maintainer.");
  expect(await pipeline("transcript", "manager")).toContain("No ruling covers it.");

  const listed = await project.run(["projects"], { cwd: project.home, env: { HOME: project.home } });
  expect(listed.stdout).toMatch(/^shop running · 2 open · 1 in the queue · today \$0\.\d\d of/);

  writeFiles(paths.state, { "activity.json": JSON.stringify({ at: Date.now() - 8 * 3_600_000, beforeAbsence: 0 }) });
  const page = await openPage((await startWeb(project)).url);
  await expect.poll(() => page.getByRole("dialog").textContent()).toMatch(/Since your last look.*1 landed/);

  // A conversation reads the same once its item is archived and its log is compressed.
  expect(await pipeline("transcript", "2")).toMatch(/Which format\?/);
  expect(await pipeline("transcript", "2")).not.toContain("I look first.");
  await pipeline("stop", "2");
  await expect.poll(() => project.events("archived")).toHaveLength(1);
  await pipeline("clean");
  await pipeline("down");
  expect(readdirSync(paths.worker("reviewer-1"))).toContain("session.jsonl.gz");
  const transcript = await pipeline("transcript", "#1");
  expect(transcript).toMatch(/brief to coder-1[^]*I look first\.[^]*calls bash\n {2}echo[^]*result of bash\n {2}42/);
  expect(transcript).toMatch(/reviewer-1 calls verdict[^]*verdict: READY/);
  expect(transcript).not.toMatch(/Which format\?|call failed/);
  expect((await project.run(["transcript", "3"])).stderr).toBe("No agent has worked on #3.");

  writeFiles(join(project.home, ".local/state/pipeline/old"), { "started-with.json": "{" });
  expect(JSON.parse(await pipeline("projects", "--json"))).toMatchObject([{ state: "unreadable" }, { state: "down" }]);
});
