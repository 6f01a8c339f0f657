import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, done, feature, honest, notReady } from "../support/scripts.ts";

const soon = (look) => expect.poll(look, { timeout: 60_000 });

test("four coders drain twelve issues with dependencies and overlaps, and the base is always green", {
  tags: "slow",
}, async () => {
  const after = { 2: [1], 6: [5], 9: [6, 7], 12: [2] };
  const sharing = ["3", "4", "8"];
  const reviewed = Promise.withResolvers();
  const followed = Promise.withResolvers();
  const project = await makeProject({
    profile: { run: { coders: 4 }, checks: { slots: 2 } },
    async script(ask) {
      const { item, role } = ask;
      // Counted here, since a second round may go to another worker.
      const round = project.asks.filter((other) => other.item === item && other.role === role).length;
      if (role === "reviewer") {
        if (item === "2") reviewed.resolve(ask);
        if (item !== "1") return honest(ask);
        // The prerequisite is sent back once the item on top of it has been reviewed.
        await (round === 1 ? reviewed : followed).promise;
        return round === 1 ? { calls: [notReady(ask, "Add a note.")] } : honest(ask);
      }
      if (item === "1" && round > 1) return { calls: [bash("echo note > note.txt"), done()] };
      const uses = (after[item] ?? []).map((on) => bash(`echo 'sh src/f${on}.sh' >> test/f${item}.sh`));
      const shared = sharing.includes(item) ? [bash(`echo ${item} >> shared.txt`)] : [];
      return { calls: [feature(item), ...uses, ...shared, done()] };
    },
  });
  const ids = Array.from({ length: 12 }, (_, index) => String(index + 1));
  for (const id of ids) {
    const files = `src/f${id}.sh ${sharing.includes(id) ? "shared.txt" : ""}`;
    project.file(id, `# Issue ${id}\n\nFiles: ${files}\nDepends on: ${(after[id] ?? []).join(", ")}\n`);
  }
  const drained = project.drain();
  const treesOf = (item) => {
    const effects = project.events("effect.started").filter(({ effect }) => effect.item === item);
    const own = new Set(effects.map(({ seq }) => `e${seq}`));
    return project.events("effect.done").flatMap(({ effect, result }) => (own.has(effect) && result?.tree) || []);
  };
  const { brief } = await reviewed.promise;
  expect(brief).toContain("b/src/f2.sh");
  expect(brief).not.toContain("b/src/f1.sh");
  const newHead = () => treesOf("1").find(({ change }) => change?.files.includes("note.txt"))?.change.head;
  await soon(() => treesOf("2").at(-1).base === newHead()).toBe(true);
  expect(project.landed().join("\n")).not.toMatch(/Issue [12]\b/);
  followed.resolve();
  await drained;

  const order = project.landed().map((subject) => /Issue (\d+)/.exec(subject)[1]);
  expect(order.toSorted((a, b) => a - b)).toEqual(ids);
  for (const [id, needs] of Object.entries(after))
    for (const on of needs) expect(order.indexOf(String(on))).toBeLessThan(order.indexOf(id));
  const cwd = join(project.scratch, "base");
  project.git("clone", "--quiet", "--branch", "integration", project.remote, cwd);
  for (const [back, id] of order.toReversed().entries()) {
    project.git("-C", cwd, "checkout", "--quiet", `integration~${back}`);
    execaSync("sh", ["-c", 'for test in test/*.sh; do sh -e "$test" || exit 1; done'], { cwd });
    expect(project.git("-C", cwd, "show", "--format=", "--name-only", "--", "src")).toBe(`src/f${id}.sh`);
  }

  // Each of those that share a file began on the last one's landed work.
  expect(project.git("-C", cwd, "show", "integration:shared.txt")).toBe(sharing.join("\n"));
  const coded = project.events("assignment.opened").filter(({ job }) => job.writes);
  for (const [index, id] of sharing.slice(1).entries()) {
    const closed = project.events("item.closed").find(({ item }) => item === sharing[index]);
    expect(coded.find(({ job }) => job.item === id).seq).toBeGreaterThan(closed.seq);
  }
  expect(new Set(coded.map(({ job }) => job.worker)).size).toBe(4);
  for (const { id, costUsd } of (await project.status()).items)
    expect(costUsd, `#${id}`).toBeCloseTo(0.02 * project.asks.filter(({ item }) => item === id).length);
});

test("the landing that unblocks most goes first, and a stacked item is held when its prerequisite stops", {
  tags: "slow",
}, async () => {
  const project = await makeProject({ profile: { run: { auto_land: false } } });
  project.file(1);
  project.file(2);
  project.file(3, "# Issue 3\n\nDepends on: #2\n");
  await project.drain();
  await project.pipeline("up");
  await project.call("approve", { item: "3" });
  const waits = async () => JSON.stringify(await project.item(3));
  await soon(waits).toContain("lands after #2");
  await project.call("stop", { item: "2" });
  await soon(waits).toContain("waits for #2, which has stopped");
  await project.call("start", { item: "2" });
  await soon(waits).toContain("lands after #2");

  await project.pipeline("pause");
  await project.pipeline("down");
  project.configure({ run: { auto_land: true } });
  await project.pipeline("up");
  for (const item of ["1", "2"]) {
    await project.call("stop", { item });
    await project.call("start", { item });
  }
  for (const id of [1, 2]) await soon(async () => (await project.item(id)).reason).toContain("on the train");
  await project.call("resume");
  await soon(project.landed).toHaveLength(3);
  expect(project.landed()[0]).toContain("Issue 2");
});

test("an item is not stacked on a commit that lacks a prerequisite which has landed since", {
  tags: "slow",
}, async () => {
  const reviewable = { 1: Promise.withResolvers(), 2: Promise.withResolvers() };
  const project = await makeProject({
    profile: { run: { coders: 2 } },
    async script(ask) {
      if (ask.role === "reviewer" && ask.item === "1") reviewable[2].resolve();
      if (ask.role === "reviewer") await reviewable[ask.item]?.promise;
      return honest(ask);
    },
  });
  project.file(1);
  project.file(2);
  project.file(3, "# Issue 3\n\nDepends on: #1, #2\n");
  const drained = project.drain();
  await soon(() => project.events("item.closed")).toMatchObject([{ item: "2" }]);
  expect(await project.item(3)).toMatchObject({ step: null, reason: "waits for #1" });
  reviewable[1].resolve();
  await drained;
  expect(project.landed()).toHaveLength(3);
});
