import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, honest } from "../support/scripts.ts";
import { hasSshd, makeHost } from "../support/sshd.ts";

const slow = { name: "slow", run: 'if [ -e src/f3.sh ]; then echo "f3 breaks the slow suite"; exit 1; fi' };

test("of five items with one bad, four land as the gated commit, through kills of the supervisor", {
  tags: "slow",
}, async () => {
  let coded = 0;
  const script = coding((ask) =>
    ask.item === "3" && coded++ > 0 ? { calls: [["ask", { question: "What now?" }]] } : honest(ask),
  );
  const project = await makeProject({
    script,
    profile: { run: { land: "candidate", coders: 2 }, gate: { cron: "0 0 29 2 *", parts: [slow] } },
  });
  const { pipeline, status, run, events } = project;
  for (const id of [1, 2, 3, 4]) project.file(id);
  project.file(5, "---\nafter: [4]\n---\n# Issue 5\n");
  await project.drain();
  const gathered = await status();
  expect(gathered.candidate.items.toSorted()).toEqual(["1", "2", "3", "4", "5"]);
  expect(project.landed()).toEqual([]);
  expect(await pipeline("status")).toContain("Candidate: #");

  const killed = (at, ...args) =>
    run(["run", ...args], {
      node: ["--import", packageFile("test/support/crash-at.js")],
      env: { ...project.env, CRASH_AT: at },
    });
  const first = killed("after gate");
  await expect.poll(async () => (await status()).supervisor).not.toBeNull();
  expect((await project.item(1)).reason).toContain("in the candidate until the next gate");
  await run(["schedule", "gate"]);
  expect((await first).signal).toBe("SIGKILL");
  expect((await killed("before push-chain", "--until-idle")).signal).toBe("SIGKILL");
  expect(project.landed()).toEqual([]);

  expect((await killed("after push-chain", "--until-idle")).signal).toBe("SIGKILL");
  await project.drain();

  expect(events("gate.red")).toMatchObject([{ part: "slow", guilty: "3" }]);
  const good = gathered.candidate.items.filter((id) => id !== "3");
  expect(project.landed()).toEqual(good.map((id) => `Issue ${id} (#${id})`));
  const tip = project.git("-C", project.remote, "rev-parse", "integration");
  const gates = events("effect.done").filter(({ kind }) => kind === "gate");
  expect(gates.at(-1).result).toMatchObject({ sha: tip, part: null });
  const { candidate, items } = await status();
  expect(candidate).toMatchObject({ items: [], state: "gathering", last: { green: true, sha: tip } });
  expect(items.filter((item) => item.status !== "closed")).toMatchObject([{ id: "3", step: "code" }]);
  expect(JSON.stringify(project.asks.findLast(({ item }) => item === "3"))).toContain("f3 breaks the slow suite");
  expect(await pipeline("log", "3")).toContain('turns the gate\'s part "slow" red');
  expect(existsSync(project.paths.tree("item-5"))).toBe(false);
});

test.skipIf(!hasSshd && !process.env.CI)(
  "a gate on an ssh host waits out an outage, outlives a kill, and runs once",
  { tags: "slow" },
  async () => {
    const host = await makeHost();
    const part = {
      name: "there",
      run: 'git rev-parse HEAD >> ~/runs; until [ -e ~/go ]; do sleep 0.1; done; [ -n "$SSH_CONNECTION" ]',
    };
    const project = await makeProject({
      env: host.env,
      script: coding((ask) => ({ calls: [bash(`echo 'it'"'"'s' > "src/a b.txt"`), done(`Adds ${ask.item}.`)] })),
      profile: {
        run: { land: "candidate", auto_land: false },
        gate: { on: "idle", host: "builder", parts: [part] },
        targets: [{ name: "app", host: "builder", run: 'cp "src/a b.txt" ~/"$PIPELINE_COMMIT"' }],
      },
    });
    const runs = join(host.home, "runs");
    project.file(1);
    const first = project.run(["run"]);
    await expect.poll(() => project.item(1)).toMatchObject({ step: "land", status: "asking" });
    expect(await project.pipeline("land", "1", "--apply")).toContain("is in the candidate");
    await expect
      .poll(async () => (await project.item(1)).reason)
      .toMatch(/builder cannot be used: .*refused; will try/);
    await host.start();
    await expect.poll(() => existsSync(runs)).toBe(true);
    first.kill("SIGKILL");
    await first;
    expect(project.landed()).toEqual([]);

    writeFiles(host.home, { go: "" });
    await project.drain();
    const tip = project.git("-C", project.remote, "rev-parse", "integration");
    expect(project.landed()).toEqual(["Issue 1 (#1)"]);
    expect(readFileSync(runs, "utf8")).toBe(`${tip}\n`);
    expect(readFileSync(join(host.home, tip), "utf8")).toBe("it's\n");
  },
);
