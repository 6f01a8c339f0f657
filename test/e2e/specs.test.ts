import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, honest } from "../support/scripts.ts";

const path = "specs/cart.md";
const behaviour = (n, acceptance = `f${n} prints right`) =>
  `- CART-${n} [MISSING] - Does ${n}. Acceptance: ${acceptance}.`;
const step = (n, more = "") => `* Step ${n} - Part ${n}\n  * behaviours: CART-${n}\n  * tests: test/f${n}.sh\n${more}`;
const order = (ns) => `## Build order\n\n${ns.map((n) => step(n)).join("")}`;
const head = (ns) =>
  `# Cart\n\nstatus: Approved\nMilestone: v1\n\n## Behaviours\n\n${ns.map((n) => behaviour(n)).join("\n")}\n\n`;
const spec = (...ns) => head(ns) + order(ns);
const issues = ({ root }) => readdirSync(join(root, ".pipeline/issues")).sort();
const preview = async (project) => JSON.parse(await project.pipeline("plan", path, "--json"));

test("an approved spec of three steps is filed once, across a crash, and lands in order", {
  tags: "slow",
}, async () => {
  const project = await makeProject({ profile: { run: { coders: 2 } } });
  const refusal = async (text, ...flags) => {
    writeFiles(project.root, { [path]: text });
    const { exitCode, stderr } = await project.run(["plan", path, ...flags]);
    expect(exitCode).toBe(1);
    return stderr;
  };
  const broken = head([1, 2]) + order([]) + step(1, "  * size: L\n");
  expect(await refusal(broken)).toMatch(/size L[^]*CART-2|CART-2[^]*size L/);
  expect(await refusal(broken.replace("Approved", "draft"), "--apply")).toContain("never filed");
  expect(await project.pipeline("plan", path)).toContain("warning: ");

  project.commit({ [path]: spec(1, 2, 3) });
  project.git("push", "--quiet", "origin", "main");
  expect((await preview(project)).steps.map(({ state }) => state)).toEqual(["unmatched", "unmatched", "unmatched"]);
  const crashed = await project.run(["plan", path, "--apply"], {
    node: ["--import", packageFile("test/support/crash-at.js")],
    env: { ...project.env, CRASH_AT: "after spec" },
  });
  expect(crashed.signal).toBe("SIGKILL");
  expect(await project.pipeline("plan", path, "--apply")).toContain("Filed 0 issues");
  expect(issues(project)).toHaveLength(3);
  expect(readFileSync(join(project.root, ".pipeline/issues", issues(project)[2]), "utf8")).toMatch(
    /milestone: v1[^]*Acceptance: f3 prints right[^]*Tests: test\/f3.sh[^]*Depends on: #2/,
  );
  expect(project.git("-C", project.remote, "show", `pipeline/spec-specs-cart:${path}`)).toContain("Part 3 (#3)");
  expect(project.git("status", "--porcelain", "specs")).toBe("");

  await project.drain();
  expect(project.landed()).toEqual(["Part 1 (#1)", "Part 2 (#2)", "Part 3 (#3)"]);
  expect(await project.status()).toMatchObject({ queue: [], specs: [{ path, built: 3 }] });
  expect(await preview(project)).toMatchObject({ built: 3, outcome: expect.stringContaining("No step is left") });
});

test("on GitHub, issues follow their spec: a new step is filed, a changed one told, a removed one asked about", {
  tags: "slow",
}, async () => {
  const project = await makeGitHubProject({
    profile: { project: { base: "main", allow_default_branch: true }, tracker: { poll: "100ms" } },
  });
  const { github } = project;
  const push = (text) => {
    project.commit({ [path]: text });
    project.git("push", "--quiet", "origin", "main");
  };
  push(spec(1, 2, 3));
  await project.pipeline("pause");
  github.addIssue({ title: "part 1" });
  github.failAfter(/POST .*\/issues$/);
  await project.pipeline("plan", path, "--apply");
  expect(github.issues.map(({ title }) => title)).toEqual(["part 1", "Part 2", "Part 3"]);
  expect(github.issue(3).milestone).toBeTruthy();

  const changed = spec(1, 2, 4).replace("f2 prints right", "f2 prints in red");
  writeFiles(project.root, { [path]: changed });
  expect(await preview(project)).toMatchObject({
    steps: [{ state: "matched" }, { state: "matched", issue: "2" }, { state: "unmatched" }],
    orphaned: [{ issue: "3" }],
  });
  push(changed);
  await project.pipeline("up");
  await expect
    .poll(async () => (await project.status()).queue)
    .toMatchObject([{ text: expect.stringContaining("Close #3?") }]);
  expect(github.issues.slice(3)).toMatchObject([{ title: "Part 4" }]);
  expect(github.commentsOn(2)).toMatchObject([{ body: expect.stringContaining("f2 prints in red") }]);
  await project.pipeline("answer", (await project.status()).queue[0].id, "1");
  expect(github.issue(3).state).toBe("closed");

  await project.pipeline("resume");
  await expect.poll(() => project.asks.find(({ item }) => item === "2")?.brief).toContain("f2 prints in red");
});

test("a model's build order is held to the rules, and filed only once a person approves it", {
  tags: "slow",
}, async () => {
  const propose = (ns) => ({ calls: [["propose", { path, order: order(ns) }]] });
  const project = await makeProject({
    script: (ask) =>
      /^Role: manager$/m.test(ask.text)
        ? ([propose([1]), propose([1, 2])][ask.step] ?? { text: "Done." })
        : ask.step === 0
          ? { calls: [bash(`cat ${path}; echo more >> ${path}`)] }
          : honest(ask),
  });
  writeFiles(project.root, { [path]: head([1, 2]) });
  expect(await project.pipeline("plan", path, "--apply")).toContain("propose a build order");
  await project.drain();
  expect(project.asks[1].results[0]).toContain("CART-2");
  const { queue, items } = await project.status();
  expect(items).toEqual([]);
  expect(queue).toMatchObject([{ kind: "approval", text: expect.stringContaining("Part 2") }]);

  rmSync(join(project.root, path));
  await project.pipeline("answer", queue[0].id, "1");
  await project.drain();
  expect(project.landed()).toEqual(["Part 1 (#1)", "Part 2 (#2)"]);

  // The spec was never committed, and is gone from the checkout. Each worker could read it, and it has not landed.
  const read = project.asks.filter(({ role, step }) => role !== "manager" && step === 1);
  expect(new Set(read.map(({ role, item }) => `${role} ${item}`)).size).toBe(4);
  for (const { results } of read) expect(results[0]).toMatch(/Does 2[^]*Build order/);
  expect(project.git("-C", project.remote, "ls-tree", "integration", "specs")).toBe("");
  expect(await project.status()).toMatchObject({ queue: [] });
});
