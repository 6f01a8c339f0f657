import { expect, test } from "vitest";
import { declaredBy } from "../../../../src/core/issues/issue-lines.ts";

const declared = (body: string) =>
  declaredBy({ id: "99", title: "", body, open: true, labels: [], milestone: null, after: [], files: [] });

test.each([
  ["Depends on: 1, #02; 3 and 4", "1 2 3 4"],
  ["**Depends on:** #1 (needs #5 too), #2.", "1 2"],
  ["Depends on: the export (#1)", "1"],
  ["Depends on: #1-#3", "1 2 3"],
  ["Depends on #1, blocks #5", "1"],
  ["Add tax. This is blocked by #1. See #5.", "1"],
  ["Depends on: ~~#5~~ GH-1, issue 2, [#3](3-export.md)", "1 2 3"],
  ["> [!NOTE]\n> ⛔ Blocked by #1", "1"],
  ["- [ ] Depends on #1\n- [x] Unlike #5", "1"],
  ["### Blocked by\n- #1\n- #2\n\nIt is like #5.", "1 2"],
  ["### Blocked by\r\n\r\n#1, #2\r\n\r\n### Related\r\n\r\n#5", "1 2"],
  ["## Dependencies\n\nThese come first:\n\n1. [ ] #1 Round to 5 cents\n\n2. [x] 2: the export", "1 2"],
  ["Blocked by\n---\n* #1\n\nRelated\n---\n* #5", "1"],
  ["**Depends on**\n#1\n#2\nRelated: #5", "1 2"],
  ["- Depends on:\n  - #1\n- Related: #5", "1"],
  ["### Depends on (optional)\n\n```text\n#1\n```", "1"],
  ["### Blocked by\n<!-- such as\n- #5\n-->\n- #1 <!-- #6 -->", "1"],
  ["```[tasklist]\n### Blocked by\n- [ ] #1\n```\n```\nDepends on: #5\n```", "1"],
  ["Write `<!--` first.\nDepends on: #1", "1"],
  ["````\n```\nDepends on: #5\n````\nDepends on: #1", "1"],
  ["## Dependencies\n- Blocks #5\n- Required by #6\n- Blocked by #1\n- Related: #7", "1"],
  ["## 3. Dependencies & blockers 🔗\n- Blocks:\n  - #5\n- #1\n- Parent: #6", "1"],
  ["Depends on #1. Needed by #5.\nDepends on **#2**; blocking #6\nDepends on `#3`\nDepends on PR #4", "1 2 3 4"],
  ["This task is blocked by #1.\n**Priority:** High | **Depends on:** #2\nAlso waiting\u00a0on\u00a0\\#3", "1 2 3"],
  ["| Depends on | #1 |\n\n<summary>Blocked by</summary>\n\n- #2\n- <del>#5</del> ~#6~", "1 2"],
  ["### Dependencies\n| Step | Issue |\n| 7 | #1 |", "1"],
  ["Depends on #1,\n#2 and #3\n#5 is like it.", "1 2 3"],
  ["Depends on: #1\n- #2 The export", "1 2"],
  ["Depends on: the parser (#1) and #2 - not merged yet, #3", "1 2 3"],
  ["Depends on: #1 to #3, [Tax](./4-tax.md)", "1 2 3 4"],
  ["Depends on 1, 2\n\nAfter #3 lands\n\nRequires: 4-5", "1 2 3 4 5"],
  ["## Dependencies\nThis does not depend on #5.\n- Independent of #6\n- 4-8 GB of RAM\n```\n#7 0x00 in main\n```", ""],
  ["Blocked by: no longer blocked (was #5)\nDependencies: no hard dependencies, but see #6", ""],
  ["After #5 landed, the total is wrong. #6 depends on #7, and it was blocked by #8.", ""],
  ["Write `Depends on #5`.\n\n| Part | Depends on |\n| #6 | #7 |", ""],
  ["Depends on the parser (#1).\nDepends on [the API](2.md)\nMust be done after #3", "1 2 3"],
  ["## Blocked by / Depends on\n### Hard\n- #1 fixes the parser, #2 adds it\n### Related\n- #5", "1 2"],
  ["```diff\n+ ```\n> ```\n```\nPre-requisites: #1", "1"],
  ["### Prerequisites\n- [x] This is no duplicate of #5", ""],
  ["Depends on: none (see #5)", ""],
  ["### Blocked by\n\nNone - can start now.\nSee #5.", ""],
  ["### Blocked by\n\n_No response_\n\n### Related\n\n- #5", ""],
  ["Depends on:\n\nIt is like #5.", ""],
  ["Depends on:\nRelated: #5", ""],
  ["Depends on: Node 22, 2.0, 2026-01-05", ""],
  ["Dependencies: 3 new packages", ""],
  ["Depends on: other/repo#5, https://example.com/other/repo/issues/6, https://example.com/a#7", ""],
  ["Before: 4\nAfter: 5\nIt no longer depends on #5.", ""],
])("%j waits for [%s]", (body, ids) => {
  expect(declared(body).after.join(" ")).toBe(ids);
});

test.each([
  ["Files: `a.js`, src/*.{b,c}; **/d", "a.js src/*.{b,c} **/d"],
  ["**Files:** *.js", "*.js"],
  ["Files:*.js", "*.js"],
  [
    "### Files to change\n\n- `a.js`: add it.\n- [b.js](https://example.com/b.js)\n- **c/d.js**\n- e.js:12",
    "a.js b.js c/d.js e.js",
  ],
  ["### Affected files\n\n- [X] src/**\n- [ ] docs/**", "src/**"],
  ["### Files\n\n- [ ] a.js\n- [ ] b.js", "a.js b.js"],
  ["### Files\n\n```text\na.js\nb.js\n```\n\nLike c.js does.", "a.js b.js"],
  ["### Files\n\n_No response_", ""],
  ["Files: N/A", ""],
  ["```\nfiles: ./a.js\n```", ""],
])("%j touches [%s]", (body, files) => {
  expect(declared(body).files.join(" ")).toBe(files);
});

test.each(["Build order: 2.1", "### Build order\n\nStage 2, step 1"])("%j is a build order", (body) => {
  expect(declared(body).buildOrder).toBe(2001);
});
