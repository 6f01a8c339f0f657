import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeGitHubProject } from "../support/github/project.ts";
import { makeProject, writeFiles } from "../support/project.ts";
import { bash, coding, done, feature, sampleFiles } from "../support/scripts.ts";

/** Gives a project a wiki beside its remote, and a person's clone of it. */
function addWiki({ git, scratch }) {
  const [remote, clone] = [join(scratch, "remote.wiki.git"), join(scratch, "pages")];
  git("init", "--quiet", "--bare", "--initial-branch=master", remote);
  git("clone", "--quiet", remote, clone);
  const person = (...args) => git("-C", clone, ...args);
  const write = (files) => {
    writeFiles(clone, files);
    person("add", "--all");
    person("commit", "--quiet", "--message", "Edit by hand");
  };
  write({ "Home.md": "welcome\n" });
  person("push", "--quiet", "origin", "HEAD:master");
  return { clone, person, write, page: (name) => git("-C", remote, "show", `master:${name}`) };
}

test("pages are reviewed with the code and published after it; a conflict keeps them until a person resolves it", async () => {
  const project = await makeProject({
    script: coding(() => ({ calls: [feature(1), bash("echo ours >> wiki/Home.md; echo new > wiki/New.md"), done()] })),
    files: { ...sampleFiles, ".gitignore": "wiki/\n", "test/alone.sh": "[ ! -e wiki ]\n" },
    profile: { wiki: { enabled: true } },
  });
  const wiki = addWiki(project);
  // A person edits the same page at the moment that the code lands.
  wiki.write({ "Home.md": "theirs\n" });
  const hook = `#!/bin/sh\nunset GIT_DIR; git -C '${wiki.clone}' push --quiet origin HEAD:master\n`;
  writeFiles(project.remote, { "hooks/post-receive": hook });
  chmodSync(join(project.remote, "hooks/post-receive"), 0o755);
  project.file(1);
  await project.drain();

  expect(project.asks.find(({ role }) => role === "reviewer").brief).toMatch(/b\/src\/f1.sh[^]*b\/wiki\/New.md/);
  expect(project.landed()).toEqual(["Issue 1 (#1)"]);
  expect(project.git("-C", project.remote, "ls-tree", "--name-only", "integration")).not.toContain("wiki");
  const { status, reason } = await project.item(1);
  expect([status, wiki.page("Home.md")]).toEqual(["stopped", "theirs"]);
  expect(reason).toContain("conflicts with the wiki. Its commit is kept");

  wiki.person(...reason.match(/`git (pull .*?)`/)[1].split(" "), "--no-edit", "-Xtheirs");
  wiki.person("push", "--quiet", "origin", "HEAD:master");
  await project.pipeline("retry", "1");
  await project.drain();
  expect([(await project.item(1)).status, wiki.page("New.md")]).toEqual(["closed", "new"]);
  expect(existsSync(join(project.paths.tree("item-1"), "work"))).toBe(false);
});

test("a pull request holds the code alone, and a change to the wiki alone needs none", { tags: "slow" }, async () => {
  const project = await makeGitHubProject({
    script: coding(({ item }) => ({
      calls: [...(item === "1" ? [feature(1)] : []), bash(`echo page ${item} > wiki/Page-${item}.md`), done()],
    })),
    profile: { wiki: { enabled: true }, run: { land: "pull-request", ci: false }, tracker: { poll: "1s" } },
  });
  const { github } = project;
  const wiki = addWiki(project);
  const issues = [github.addIssue(), github.addIssue()];
  await project.drain();

  expect(issues.map(({ state }) => state)).toEqual(["closed", "closed"]);
  expect(github.pulls).toMatchObject([{ head: "pipeline/1", merge_commit_sha: github.tip("main") }]);
  expect(github.git("diff", "--name-only", "main^", "main")).toBe("src/f1.sh\ntest/f1.sh");
  expect([wiki.page("Page-1.md"), wiki.page("Page-2.md")]).toEqual(["page 1", "page 2"]);
  expect((await project.item(2)).reason).toContain("landed on the wiki");
});

test("an item is stacked on its prerequisite's code and pages, and both land with one review each", {
  tags: "slow",
}, async () => {
  const changes = {
    1: [feature(1), bash("echo one > wiki/Guide.md")],
    2: [feature(2), bash("echo 'sh src/f1.sh' >> test/f2.sh; echo two >> wiki/Guide.md")],
  };
  const project = await makeProject({
    script: coding(({ item }) => ({ calls: [...changes[item], done()] })),
    profile: { wiki: { enabled: true }, run: { auto_land: false } },
  });
  const wiki = addWiki(project);
  project.file(1);
  project.file(2, "---\nafter: [1]\n---\n# Issue 2\n");
  await project.drain();
  await project.pipeline("approve", "2");
  await project.drain();
  expect(await project.item(2)).toMatchObject({ step: "land", reason: expect.stringContaining("lands after #1") });
  const { change } = JSON.parse(await project.pipeline("show", "2", "--json"));
  expect(change.files).toEqual(["src/f2.sh", "test/f2.sh", "wiki/Guide.md"]);

  project.configure({ run: { auto_land: true } });
  await project.pipeline("approve", "1");
  await project.drain();
  expect(project.landed()).toEqual(["Issue 1 (#1)", "Issue 2 (#2)"]);
  expect(project.git("-C", project.remote, "diff", "--name-only", "integration^", "integration")).toBe(
    "src/f2.sh\ntest/f2.sh",
  );
  expect(wiki.page("Guide.md")).toBe("one\ntwo");
  expect(project.events("assignment.opened")).toHaveLength(4);
});
