import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature, honest, packagedProject } from "../support/scripts.ts";

const onRemote = (project, ...args) => project.git("-C", project.remote, ...args);
const queueOf = async (project) => (await project.status()).queue;

test("work that the remote loses is listed once and lands again with no model, and a squash raises no alarm", {
  tags: ["slow"],
}, async () => {
  const project = await makeProject();
  project.file(1);
  project.file(2, "# Issue 2\n\nDepends on: #1\n");
  await project.drain();
  const landed = onRemote(project, "rev-list", "--reverse", "main..integration").split("\n");
  const inMirror = (...args) => project.git("-C", project.paths.mirror, ...args);
  const refs = inMirror("for-each-ref", "--format=%(objectname) %(refname)", "refs/landed").split("\n");
  expect(refs.map((row) => row.split(" ")[0]).sort()).toEqual(landed.toSorted());

  // Version 0.1.0 made no such refs.
  for (const row of refs) inMirror("update-ref", "-d", row.split(" ")[1]);
  onRemote(project, "update-ref", "refs/heads/integration", landed[0]);
  await project.drain();
  const [first] = await queueOf(project);
  expect(first.text.match(/^- .*/gm)).toEqual([`- ${landed[1].slice(0, 10)} Issue 2 (#2)`]);

  onRemote(project, "branch", "--delete", "--force", "integration");
  project.commit({ "MAIN.md": "main\n" });
  project.git("push", "--quiet", "origin", "main");
  await project.drain();
  const queue = await queueOf(project);
  expect(queue).toMatchObject([{ text: expect.stringMatching(/neither integration nor main.*\(#1\).*\(#2\)/s) }]);
  const paid = project.asks.length;
  expect(await project.pipeline("answer", queue[0].id, "land again")).toContain("#3, #4");
  await project.drain();
  expect(project.landed()).toEqual(["Issue 1 (#1)", "Issue 2 (#2)"]);
  expect(project.asks).toHaveLength(paid);
  const checked = project.events("effect.done").filter(({ kind }) => kind === "gate");
  expect(checked.at(-1).result).toMatchObject({ sha: onRemote(project, "rev-parse", "integration"), failure: null });

  project.git("fetch", "--quiet");
  project.git("merge", "--quiet", "--squash", "origin/integration");
  project.git("commit", "--quiet", "--message", "Release");
  project.commit({ "src/f1.sh": "echo right # still\n" });
  project.git("push", "--quiet", "origin", "main", ":integration");
  await project.drain();
  expect(await queueOf(project)).toEqual([]);
  for (const sha of landed) expect(inMirror("for-each-ref", "--contains", sha)).not.toBe("");
});

test("done is refused while git is half-way, and a tree is rebuilt round its files, at no cost of an attempt", {
  tags: ["slow"],
}, async () => {
  const commit = (text) => `echo ${text} > NOTES.md; git add -A; git commit -qm ${text}`;
  const stages = [
    [
      `git branch other; ${commit("ours")}; git switch -q other; ${commit("theirs")}; git switch -q work; git rebase other`,
    ],
    ["git rebase --abort; git merge other"],
    ["git merge --abort; git cherry-pick other"],
    ["git cherry-pick --abort; git format-patch -1 --stdout other | git am"],
    ["git am --abort; git revert --no-commit HEAD"],
    ["git revert --abort; git bisect start"],
    ["git bisect reset; git switch --detach"],
    ["git switch work; echo more >> NOTES.md; git stash"],
    ["git stash drop; rm -rf .git; echo kept > KEPT.md"],
  ].map(([command]) => [bash(`${command}; true`)]);
  const ruined = [[bash("find . -mindepth 1 -delete")], [feature(2), bash("echo junk > .git/HEAD")]];
  const told = { 1: [], 2: [] };
  const project = await makeProject({
    files: { ...packagedProject.files, ".gitignore": "local.sh\n" },
    profile: packagedProject.profile,
    script: coding(({ item, step, results }) => {
      if (step > 0) told[item].push(results.at(-1));
      const calls = item === "1" ? [...(step === 0 ? [feature(1)] : []), ...stages[step]] : ruined[step];
      return { calls: [...calls, done()] };
    }),
  });
  for (const id of [1, 2]) project.file(id);
  await project.drain();

  const wanted = ["rebase --abort", "merge --abort", "cherry-pick --abort", "am --abort", "revert --abort"];
  expect(told[1]).toEqual(
    [...wanted, "bisect reset", "detached", "stash pop"].map((text) => expect.stringContaining(text)),
  );
  expect(told[2]).toEqual([expect.stringContaining("Your tree was gone")]);
  expect(project.landed().sort()).toEqual(["Issue 1 (#1)", "Issue 2 (#2)"]);
  expect(onRemote(project, "diff", "--name-only", "main", "integration").split("\n")).toEqual([
    "KEPT.md",
    "NOTES.md",
    "src/f1.sh",
    "src/f2.sh",
    "test/f1.sh",
    "test/f2.sh",
  ]);
});

test("the issues' folder, the mirror, the default branch and the profile may go while it runs", {
  tags: ["slow"],
}, async () => {
  const project = await makeProject({
    script: coding((ask) =>
      ask.brief.includes("HEAD is detached")
        ? { calls: [bash("git switch work; echo more > MORE.md"), done()] }
        : honest(ask),
    ),
    profile: { run: { auto_land: false } },
  });
  const [folder, away] = [join(project.root, ".pipeline/issues"), join(project.scratch, "away")];
  const texts = async () => (await queueOf(project)).map(({ text }) => text);
  project.file(1);
  await project.pipeline("up");
  await expect.poll(texts).toEqual(["Ready to land"]);

  renameSync(folder, away);
  await expect.poll(texts).toEqual(["Ready to land", expect.stringContaining("is missing")]);
  project.file(2, "---\nstatus: odd\n---\n# Later\n");
  await expect.poll(texts).toEqual(["Ready to land", expect.stringContaining("2.md")]);
  project.file(1, readFileSync(join(away, "1.md"), "utf8"));
  rmSync(join(folder, "2.md"));
  await expect.poll(texts).toEqual(["Ready to land"]);
  expect(project.events("item.stopped")).toEqual([]);

  // Half of the work is not taken at other moments either, and the next brief says what is wrong.
  project.git("-C", join(project.paths.tree("item-1"), "work"), "switch", "--quiet", "--detach", "HEAD^");
  await expect(project.call("land", { item: "1" })).rejects.toThrow("is not whole. HEAD is detached");
  await project.call("send-back", { item: "1", note: "Mend it." });
  await expect.poll(texts).toEqual(["Ready to land"]);

  const paid = project.asks.length;
  rmSync(project.paths.mirror, { recursive: true });
  onRemote(project, "branch", "--move", "main", "trunk");
  await project.call("land", { item: "1" });
  expect(onRemote(project, "log", "--format=%s", "trunk..integration")).toBe("Issue 1 (#1)");
  expect(project.asks).toHaveLength(paid);

  renameSync(project.paths.profile, join(project.root, "other.toml"));
  await expect.poll(texts).toEqual([expect.stringContaining("pipeline.toml is missing")]);
  for (const named of [[], ["--project", "other.toml"], ["--project", "pipeline.toml"]])
    expect(JSON.parse(await project.pipeline(...named, "status", "--json")).supervisor).not.toBeNull();
  expect(await project.pipeline("down")).toContain("has stopped");
  expect(await project.run(["status"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("No pipeline.toml"),
  });
});
