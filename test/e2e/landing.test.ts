import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature, honest } from "../support/scripts.ts";

const treeOf = (project, id) => join(project.paths.tree(`item-${id}`), "work");
const reviewsOf = (project, id) => project.asks.filter(({ role, item }) => role === "reviewer" && item === String(id));
const onBase = (project, file) => project.git("-C", project.remote, "show", `integration:${file}`);

test("a rebase that leaves the patch alone reuses the review; a conflict and a late commit are checked and reviewed afresh", async () => {
  const note = (text) => bash(`echo ${text} > NOTES.md`);
  const project = await makeProject({
    script: coding((ask) => {
      if (ask.brief.includes("conflicts"))
        return { calls: [bash("grep -q '<<<<<<<' NOTES.md && echo both > NOTES.md"), done()] };
      return { calls: [...({ 1: [note("one")], 3: [note("three")] }[ask.item] ?? []), ...honest(ask).calls] };
    }),
    profile: { run: { auto_land: false, retries: 0 } },
  });
  for (const id of [1, 2, 3, 4]) project.file(id);
  await project.pipeline("up");
  await expect.poll(async () => (await project.status()).queue).toHaveLength(4);
  await project.call("land", { item: "1" });
  await project.call("land", { item: "2" });
  expect(reviewsOf(project, 2)).toHaveLength(1);
  const checked = project.events("effect.done").filter(({ kind }) => kind === "gate");
  expect(checked.map(({ result }) => result.sha)).toContain(
    project.git("-C", project.remote, "rev-parse", "integration"),
  );

  await expect(project.call("land", { item: "3" })).rejects.toThrow(/CONFLICT.*NOTES.md/);
  writeFiles(treeOf(project, 4), { "LATE.md": "late\n" });
  await expect(project.call("land", { item: "4" })).rejects.toThrow("Not landed");
  await expect.poll(async () => (await project.status()).queue).toHaveLength(2);
  for (const item of ["3", "4"]) {
    expect(reviewsOf(project, item)).toHaveLength(2);
    await project.call("land", { item });
  }
  expect([onBase(project, "NOTES.md"), onBase(project, "LATE.md")]).toEqual(["both", "late"]);
});

test("a push that loses a race starts over, and the default branch is merged in, checked, with a conflict going to a person", async () => {
  const project = await makeProject({
    script: coding((ask) => ({ calls: [bash("echo ours > NOTES.md"), ...honest(ask).calls] })),
  });
  project.git("switch", "--quiet", "--create", "rival");
  project.commit({ "RIVAL.md": "rival\n" }, "A rival");
  project.git("push", "--quiet", "origin", "rival", "main:integration");
  project.git("switch", "--quiet", "main");
  // The remote lets the rival in just as our first push arrives.
  const hook =
    "#!/bin/sh\nrm hooks/pre-receive\nenv -u GIT_QUARANTINE_PATH git update-ref refs/heads/integration rival\n";
  writeFileSync(join(project.remote, "hooks/pre-receive"), hook, { mode: 0o755 });
  project.file(1);
  await project.drain();
  expect(project.landed()).toEqual(["A rival", "Issue 1 (#1)"]);

  const pushToMain = async (files) => {
    project.commit(files);
    project.git("push", "--quiet", "origin", "main");
    await project.drain();
    return (await project.status()).queue;
  };
  expect(await pushToMain({ "MAIN.md": "main\n" })).toEqual([]);
  expect(project.landed().at(-1)).toBe("Merge main into integration");
  expect(await pushToMain({ "src/f1.sh": "echo wrong\n" })).toMatchObject([
    { kind: "stop", text: expect.stringContaining("main conflicts with integration") },
  ]);

  project.git("rm", "--quiet", "src/f1.sh");
  const [{ item }] = await pushToMain({ "test/never.sh": "false\n" });
  await project.pipeline("retry", item);
  await project.drain();
  expect((await project.item(item)).reason).toContain('the check "tests" is red on the merge');
  expect(project.landed()).toHaveLength(3);
});

test("cleanup removes only a tree whose issue is closed and whose work has all landed, and says why it keeps the rest", {
  tags: "slow",
}, async () => {
  const project = await makeProject({
    script: coding(({ item }) => {
      if (item === "4") return { calls: [["ask", { question: "What now?" }]] };
      return { calls: [feature(item), done("Half of it.", item === "3" ? { residue: "The other half." } : {})] };
    }),
  });
  for (const id of [1, 2, 3, 4]) project.file(id);
  project.configure({
    steps: [
      { name: "code", kind: "agent" },
      { name: "checks", kind: "checks" },
      { name: "review", kind: "review" },
      { name: "land", kind: "land" },
      { name: "look", kind: "manual" },
      { name: "close", kind: "close" },
    ],
  });
  await project.drain();
  const tree = treeOf(project, 2);
  writeFiles(tree, { "later.txt": "later\n" });
  project.git("-C", tree, "add", "later.txt");
  project.git("-C", tree, "commit", "--quiet", "--message", "Later");
  writeFiles(tree, { "src/greet.sh": "echo edited\n", "untracked.txt": "new\n" });
  for (const id of ["1", "2", "3"]) await project.pipeline("approve", id);
  await project.drain();

  const { kept } = JSON.parse(await project.pipeline("clean", "--json"));
  expect(kept.map(({ item, why }) => [item, why])).toEqual([
    ["2", "uncommitted: src/greet.sh, untracked.txt; it has commits that were never handed in"],
    ["3", "its issue is still open"],
    ["4", "it is asking, not closed"],
  ]);
  expect([1, 2].map((id) => existsSync(treeOf(project, id)))).toEqual([false, true]);
  expect(readFileSync(join(project.root, ".pipeline/issues/3.md"), "utf8")).toContain("Left to do: The other half.");

  project.git("-C", tree, "reset", "--quiet", "--hard", "HEAD^");
  project.git("-C", tree, "clean", "--quiet", "--force");
  expect(await project.pipeline("clean")).toContain("Removed the trees of #2.");
});
