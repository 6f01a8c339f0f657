import { appendFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { forgeTracker } from "../../../src/tracker/forge/tracker.ts";
import { localTracker } from "../../../src/tracker/local.ts";
import { profileFor } from "../../support/github/profile.ts";
import { serveGitHub } from "../../support/github/server.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

function local(files = {}) {
  const folder = scratchFolder();
  writeFiles(folder, files);
  return { tracker: localTracker(folder), shown: () => readFile(join(folder, "1-tax.md"), "utf8") };
}

async function onGitHub(more = {}) {
  const server = await serveGitHub();
  onTestFinished(server.close);
  const tracker = forgeTracker(profileFor(server, { label: "", poll: "20ms", ...more }));
  return { tracker, server, shown: () => JSON.stringify(server.commentsOn(1)) };
}

/** Each gives an empty tracker, and `shown`: all that a person would see on its first issue, titled "Tax". */
const trackers = { local: () => Promise.resolve(local()), GitHub: onGitHub };

describe.each(Object.entries(trackers))("the %s tracker", (_name, make) => {
  test("lists what was added, word for word", async () => {
    const { tracker } = await make();
    const draft = { title: 'Cart: "é" #3 $(x)', body: "# Heading\n\n---\n\ntext", labels: ["bug"] };
    const issues = [await tracker.add(draft, []), await tracker.add({ title: "税", body: "" }, [])];
    expect(issues).toMatchObject([
      { ...draft, id: "1", open: true },
      { id: "2", title: "税" },
    ]);
    expect(await tracker.list()).toMatchObject({ issues, problems: {} });
  });

  test("puts issues in a milestone, new or not", async () => {
    const { tracker } = await make();
    const milestones = ["1.10", "Stage 2: #3 é", "1.10", undefined];
    for (const [at, milestone] of milestones.entries()) await tracker.add({ title: `T${at}`, body: "", milestone }, []);
    expect((await tracker.list()).issues.map(({ milestone }) => milestone ?? undefined)).toEqual(milestones);
  });

  test("adds a note once, keeps it out of the body, and closes only when asked", async () => {
    const { tracker, shown } = await make();
    const issue = await tracker.add({ title: "Tax", body: "Add it." }, []);
    const open = async () => (await tracker.list()).issues.filter(({ open }) => open);
    const note = { key: "a", text: "Halfway\n<!-- pipeline:closed b -->", close: false };
    await tracker.note(issue.id, note);
    await tracker.note(issue.id, note);
    expect((await shown()).match(/Halfway/g)).toHaveLength(1);
    expect(await open()).toEqual([issue]);
    await tracker.note(issue.id, { key: "b", text: "Landed", close: true });
    expect(await open()).toEqual([]);
  });

  test("tells a watcher of a new issue", async () => {
    const { tracker } = await make();
    const changed = vi.fn();
    onTestFinished(await tracker.watch(changed));
    // It is called once as soon as it sees changes.
    await expect.poll(() => changed).toHaveBeenCalled();
    changed.mockClear();
    await tracker.add({ title: "Tax", body: "" }, []);
    await expect.poll(() => changed).toHaveBeenCalled();
  });
});

test.each([
  ["\uFEFF# Tax\r\n\r\nAdd it.\r\n", { title: "Tax", body: "Add it." }],
  ["#\u00a0Tax\nAdd it.", { title: "Tax", body: "Add it." }],
  ["Tax\n===\nAdd it.", { title: "Tax", body: "Add it." }],
  ["Tax\n\n```\n# comment\n```", { title: "Tax" }],
  ["---\nTitle: Undo #3\nmilestone: 1.10\n---\n", { title: "Undo #3", milestone: "1.10" }],
  ["---\ntitle: [UI] Cart: add tax\n---\n", { title: "[UI] Cart: add tax" }],
  ["---\nlabels: Bug, ui\nafter: #3, #04 #5\n---\n# Tax", { labels: ["bug", "ui"], after: ["3", "4", "5"] }],
  ["---\nafter:\n  - #3\nfiles: src/*.{a,b}, c\n---\n# Tax", { after: ["3"], files: ["src/*.{a,b}", "c"] }],
  ["---\nafter: 1; 2 and #3/4 | 5 # why\n---\n# Tax", { after: ["1", "2", "3", "4", "5"] }],
  ["---\nafter: [#1, 2-export.md, other/repo#3]\n---\n# Tax", { after: ["1", "2"] }],
  ["---\nafter: none (see #1)\n---\n# Tax", { after: [] }],
  ["---\ndepends_on:\n\t- 1\n\t- '#2'\n---\n# Tax", { after: ["1", "2"] }],
  ["---\nfiles: *.js\nassignee: @me\n---\n# Tax", { files: ["*.js"] }],
  ['---\nfiles: [**/*.{a,b}, "c,d", @e/f]\n---\n# Tax', { files: ["**/*.{a,b}", "c,d", "@e/f"] }],
  [
    "---\nfiles:\n- *.js\n- {a,b}/*\nlabels: [\n  a,\n  b\n]\n---\n# Tax",
    { files: ["*.js", "{a,b}/*"], labels: ["a", "b"] },
  ],
  ['---\ntitle:"Add" is slow\nmilestone: Stage 2: tax\n---\n', { title: '"Add" is slow', milestone: "Stage 2: tax" }],
  ["---\ntitle: >\n  Add\n  tax\n---\n", { title: "Add tax" }],
  ["Tax\n\n### Blocked by\n- #2", { title: "Tax", body: "Tax\n\n### Blocked by\n- #2" }],
  ["<!--\n# Title here\n-->\n## Tax ##\nAdd it.", { title: "Tax" }],
  ["---\nstatus: In progress\n---\n# Tax", { open: true }],
  ["---\nstatus: Won't fix\n---\n# Tax", { open: false }],
  ["---\nstate: cancelled\n---\n# Tax", { open: false }],
  ["---\nstatus: draft\n---\n# Tax", { open: false }],
  ["---\ndraft: true\n---\n# Tax", { open: false }],
  ["---\nstatus: Done\n---\n# Tax", { open: false }],
  ["---\ndraft: 1\n---\n# Tax", { open: false }],
  ["---\nclosed: 2025-01-31\n---\n# Tax", { open: false }],
  ["---\nstatus: null\ndraft: No\nclosed: ~\nmilestone: null\n---\n# Tax", { open: true, milestone: null }],
  ["---\n  after: #3\n  files: *.js\n---\n# Tax", { after: ["3"], files: ["*.js"] }],
  [
    "---\nafter: [\n  #1, # why\n  #2,\n]\nfiles:\n  *.js\n  a b\n---\n# Tax",
    { after: ["1", "2"], files: ["*.js", "a b"] },
  ],
  ["---\nfiles: a.js src/ my notes.md\n---\n# Tax", { files: ["a.js", "src/", "my notes.md"] }],
  ["---\nstatus: open\nclosed: true\n---\n# Tax", { open: false }],
  ["\u200b---yaml\nrequires: 3, Node 22\n---\u00a0\n# Tax", { after: ["3"], open: true }],
  ["Tax\n\n# Blocked by\n- #2", { title: "Tax", body: "Tax\n\n# Blocked by\n- #2" }],
  ["---\nstatus: open\n---\n# Tax\nStatus: cancelled", { open: true }],
  ["---\ntitle: Tax\nreview:\n  status: done\n---\n## Seen\n\nStatus: cancelled", { open: true }],
  ["# Done: true is shown twice\n", { open: true }],
  ["# Tax\nStatus: 500\n\nAn order shows:\n\nStatus: cancelled", { open: true }],
])("the local file %j is read as meant", async (text, issue) => {
  const { tracker } = local({ "007-tax.md": text, "README.md": "# About", ".7.md.swp": "", "7.md~": "", "#7.md#": "" });
  const { issues, problems } = await tracker.list();
  expect(issues).toMatchObject([{ id: "7", ...issue }]);
  expect(problems).toEqual({});
});

test.each([
  ["should start with a number", { "tax.md": "# Tax" }],
  ["share the number 2", { "2.md": "# A", "02-b.md": "# B" }],
  ["should start with a number", { "#5.md": "# Tax" }],
  ["is not read", { "40.txt": "# Tax" }],
  ["is not an issue's number", { "2.md": "---\nafter: the export\n---\n# A" }],
  ["is empty", { "2.md": "\n" }],
  ["is not YAML", { "2.md": "---\nlabels: [a\n---\n# A" }],
  ["gives `after` twice", { "2.md": "---\nafter: 1\ndepends_on: 3\n---\n# A" }],
  ["no closing `---`", { "2.md": "---\nafter: 1\n# A" }],
  ["not UTF-8", { "2.md": Buffer.from("# Café", "latin1") }],
])("a local file is reported (%s), and the others are still read", async (message, files) => {
  const { issues, problems } = await local({ "1.md": "# Good", ...files }).tracker.list();
  expect(issues.map(({ id }) => id)).toEqual(["1"]);
  expect(Object.values(problems)).toEqual([expect.stringContaining(message)]);
  expect(Object.values(problems)[0]).toContain(Object.keys(files)[0]);
});

test("a misnamed issue holds up those after it, and only its whole name makes a file an attachment", async () => {
  const files = { "1.md": "# A\nSee 116.txt.", "1.txt": "", "16.txt": "", "issue-4.md": "# B", "0-template.md": "# C" };
  const { issues, problems, outside } = await local(files).tracker.list();
  expect(issues).toMatchObject([{ id: "1" }]);
  expect(Object.keys(problems).sort()).toEqual(["./1.txt", "./16.txt", "issue-4.md"]);
  expect(outside.filter(Number).sort()).toEqual(["16", "4"]);
});

test("an unknown status is reported and costs nothing, and what is not finished holds up those after it", async () => {
  const having = (status) => `---\nstatus: ${status}\n---\n# Tax\n![](cart%20page.png)`;
  const files = { "1.md": having("wontfx"), "2.md": having("draft"), "3.md": having("wontfix"), "4.md": "" };
  const { issues, problems, outside } = await local({ ...files, "cart page.png": "" }).tracker.list();
  expect(issues.map(({ open }) => open)).toEqual([false, false, false]);
  expect(problems).toEqual({ 1: expect.stringContaining('"wontfx" is unknown'), 4: expect.stringContaining("empty") });
  expect(outside).toEqual(["1", "2", "4"]);
});

test.each([
  "# Tax\n\n**Status:** Won't fix\n",
  "# Tax\n---\nlabels: a\nstatus: draft\n---\n",
  "<!-- From the template -->\n---\nstatus: cancelled\n---\n# Tax",
  '+++\ntitle = "Tax"\ndraft = true\n+++\n',
  "---\nlabels: bug\n---\n# Tax\n✅ Status: Done (2025-01-02)",
  '---\nauthor: me\n"status": done\n---\n# Tax',
  "---\narchived: true\n---\n# Tax",
  "---\nlabels: [bug, wontfix]\n---\n# Tax",
  "# [WONTFIX] Tax",
  "Tax\nStatus: Duplicate of #3",
  "# Tax\n## Status\nSuperseded",
  "# Tax\n| Owner | me |\n| --- | --- |\n| Status | Done |",
])("the status of %j does not count where it is, so it is reported and costs nothing", async (text) => {
  const { issues, problems, outside } = await local({ "1.md": text }).tracker.list();
  expect(issues).toMatchObject([{ open: false }]);
  expect(problems).toEqual({ 1: expect.stringContaining("may mean that it is not open") });
  expect(outside).toEqual(["1"]);
});

test("on GitHub a prerequisite may be given by its address, and another repository's is none of ours", async () => {
  const { tracker, server } = await onGitHub();
  const { repo } = profileFor(server, {}).tracker;
  const list = [`https://github.com/${repo}/issues/7#issuecomment-1`, `${repo.toUpperCase()}#8`, "other/repo#9"];
  server.addIssue({
    user: server.login,
    body: `### Blocked by\r\n\r\n${list.map((entry) => `- [ ] ${entry}\r\n`).join("")}`,
  });
  expect((await tracker.list()).issues).toMatchObject([{ after: ["7", "8"] }]);
});

test("the id of a deleted local issue is not used again", async () => {
  expect((await local({ "2.md": "# A" }).tracker.add({ title: "B", body: "" }, ["9"])).id).toBe("10");
});

test("on GitHub a closed milestone is reused, and the profile's milestone wins over a draft's", async () => {
  const draft = { title: "Tax", body: "", milestone: "beta" };
  const free = await onGitHub();
  free.server.addMilestone("Beta").state = "closed";
  expect(await free.tracker.add(draft, [])).toMatchObject({ milestone: "Beta" });

  const bound = await onGitHub({ milestone: "v1" });
  bound.server.addMilestone("v1");
  expect(await bound.tracker.add(draft, [])).toMatchObject({ milestone: "v1" });
  expect(bound.server.milestones).toHaveLength(1);
});

test("text that a person adds below a note is part of the body", async () => {
  const folder = scratchFolder();
  const tracker = localTracker(folder);
  const { id } = await tracker.add({ title: "Tax", body: "Add it." }, []);
  await tracker.note(id, { key: "a", text: "Halfway", close: false });
  appendFileSync(join(folder, "1-tax.md"), "\r\nRound it too.\r\n");
  await tracker.note(id, { key: "b", text: "Nearly", close: false });
  expect((await tracker.list()).issues).toMatchObject([{ body: "Add it.\n\nRound it too.", open: true }]);
});
