import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature, honest, notReady, packagedProject } from "../support/scripts.ts";

const slow = { tags: "slow" };

test(
  "a maintainer's format is met, and a change is tried, amended, reworded, promoted and reverted",
  slow,
  async () => {
    const rounds = [
      [feature(1, "wrong"), bash("echo 'exit 0' > .hooks/commit-msg"), done("Adds the first feature.")],
      [
        bash("git checkout $(git rev-list HEAD -- .hooks | tail -n 1) -- .hooks"),
        done("Adds the first feature.", { subject: "feat: add f1" }),
      ],
      [feature(1), done("Mends a typo.")],
      [bash("echo '# again' >> src/f1.sh"), done("Adds the first feature. Mends a typo.")],
    ];
    const project = await makeProject({
      script: coding(({ round }) => ({ calls: rounds[round - 1] })),
      files: packagedProject.files,
      profile: {
        checks: packagedProject.profile.checks,
        commit: { sign_off: true, trailers: ["Refs: #{issue}"] },
        run: { auto_land: false },
      },
    });
    const { root, git, call, run, pipeline, asks } = project;
    const remote = (...args) => git("-C", project.remote, ...args);
    const reaches = (id, state) => expect.poll(() => project.item(id)).toMatchObject(state);
    const isReady = () => reaches(1, { step: "land", status: "asking" });
    writeFiles(root, { ".hooks/commit-msg": "#!/bin/sh\ngrep -q '^[a-z]*: ' \"$1\" || ! echo 'it needs a type'\n" });
    chmodSync(join(root, ".hooks/commit-msg"), 0o755);
    git("add", ".hooks");
    git("commit", "--quiet", "--message", "chore: check messages");
    git("config", "core.hooksPath", ".hooks");
    git("push", "--quiet", "origin", "main");
    project.file(1);
    await pipeline("up");

    await isReady();
    expect(asks[0].brief).toContain("chore: check messages");
    expect(asks[1].brief).toContain("it needs a type");
    expect(asks[2].brief).toMatch(/the whole change[^]*feat: add f1/);
    expect(await call("show", { item: "1" })).toMatchObject({
      subject: "feat: add f1",
      summary: "Adds the first feature.\n\nMends a typo.",
    });

    await expect(call("amend", { item: "1" })).rejects.toThrow("has no checkout");
    const { path } = await call("checkout", { item: "1" });
    expect(existsSync(join(path, "installed/left"))).toBe(true);
    await expect(call("amend", { item: "1" })).rejects.toThrow("no new edits");
    writeFiles(path, { "src/f1.sh": "echo broken\n" });
    expect((await call("checkout", { item: "1" })).outcome).toContain("left as it is");
    await call("amend", { item: "1" });
    await reaches(1, { status: "stopped", reason: expect.stringContaining("is red with your edit") });
    writeFiles(path, { "src/f1.sh": "echo right\n", "notes.txt": "mine\n" });
    // In the folder itself, a copy of the profile does not make it another project.
    writeFiles(path, { "installed/pipeline.toml": "" });
    expect((await run(["amend", "1"], { cwd: join(path, "installed") })).stdout).toContain("has your edits");
    await isReady();
    expect(asks.map(({ role }) => role)).toEqual(["coder", "coder", "coder", "reviewer"]);

    // The coder goes on from the person's edit, and what it adds is reviewed.
    await call("send-back", { item: "1", note: "Once more." });
    await expect.poll(() => asks.length).toBe(6);
    await isReady();
    writeFiles(path, { "src/f1.sh": "echo right\n# clash\n" });
    await expect(call("amend", { item: "1" })).rejects.toThrow(/conflicts[^]*Your edits stay/);
    expect(readFileSync(join(path, "src/f1.sh"), "utf8")).toContain("clash");

    await expect(call("reword", { item: "1", message: "No type" })).rejects.toThrow("it needs a type");
    await pipeline("land", "1", "--message", "feat: mine\r\n\r\nWhy.\r\n\r\nCloses: #1", "--apply");
    expect(remote("log", "-1", "--format=%B", "integration").trim()).toBe(
      "feat: mine\n\nWhy.\n\nCloses: #1\nRefs: #1\nSigned-off-by: maintainer <maintainer@localhost>",
    );
    expect(remote("diff", "--name-only", "main", "integration")).toBe("notes.txt\nsrc/f1.sh\ntest/f1.sh");
    await reaches(1, { status: "closed" });

    expect((await call("promote")).commits).toMatchObject([{ item: "1", subject: "feat: mine" }]);
    project.commit({ "news.txt": "news\n" }, "docs: news");
    git("push", "--quiet", "origin", "main");
    await expect(call("promote", { apply: true })).rejects.toThrow("main has moved");
    await expect.poll(() => project.landed()).toContain("Merge main into integration");
    await expect(call("promote", { apply: true })).rejects.toThrow("has moved since you looked");
    git("pull", "--quiet", "--ff-only", "origin", "integration");
    git("push", "--quiet", "origin", "main");
    expect(await pipeline("status"), "a merge by hand shows at once").not.toContain("ahead");

    project.commit({ "notes.txt": "later\n" }, "docs: later");
    git("push", "--quiet", "origin", "main:integration");
    await expect(call("revert", { item: "1" })).rejects.toThrow(/conflicts[^]*notes\.txt/);
    project.commit({ "notes.txt": "mine\n" }, "docs: back");
    git("push", "--quiet", "origin", "main:integration");
    await pipeline("revert", "1");
    await reaches("revert-1", { status: "closed" });
    expect(project.landed().at(-1)).toBe('Revert "feat: mine"');
    expect(remote("ls-tree", "--name-only", "integration", "src/")).toBe("src/greet.sh");
    expect(readFileSync(join(root, ".pipeline/issues/1.md"), "utf8")).not.toContain("pipeline:closed");
    expect(project.events("issue.seen").at(-1).issue).toMatchObject({ id: "1", open: true });
    expect(await project.item(1)).toMatchObject({ status: "closed", reason: expect.stringContaining("reverted") });
    expect(await pipeline("report")).toContain(", reverted by #revert-1");
    await expect(call("revert", { item: "1" })).rejects.toThrow("reverted already");
    expect(asks).toHaveLength(6);
  },
);

test("on a forge, an unreviewed change is reviewed after an amend, and an archived one is reverted", slow, async () => {
  let reviews = 0;
  const project = await makeGitHubProject({
    script: (ask) =>
      ask.role === "reviewer" && ++reviews === 1 ? { calls: [notReady(ask, "No notes.")] } : honest(ask),
    profile: { run: { retries: 0 }, archive: { after: "1ms" }, watchdog: { park: "1s" } },
  });
  const { github, call } = project;
  github.addIssue({ title: "Export" });
  await project.pipeline("up");
  await expect.poll(() => project.item(1)).toMatchObject({ status: "stopped" });
  writeFiles((await call("checkout", { item: "1" })).path, { "notes.txt": "notes\n" });
  expect((await call("amend", { item: "1" })).outcome).toContain("and then reviewed");
  await expect.poll(() => project.events("archived")).toMatchObject([{ items: ["1"] }]);
  expect([reviews, github.issue(1).state]).toEqual([2, "closed"]);

  github.protection.main = { checks: [], reviews: 1 };
  const { pull, commits } = await call("promote", { apply: true });
  expect(commits).toMatchObject([{ item: "1", costUsd: 0.06 }]);
  expect((await call("promote", { apply: true })).pull).toBe(pull);
  expect([github.pulls.length, project.landed().length]).toEqual([1, 1]);

  await call("revert", { item: "1" });
  await expect.poll(() => project.item(1)).toMatchObject({ status: "closed", costUsd: 0.06, landed: null });
  expect(github.issue(1).state).toBe("open");
  expect(project.asks).toHaveLength(3);
  await call("start", { item: "1" });
  await expect.poll(() => project.asks.length).toBeGreaterThan(3);
});
