import { expect, test } from "vitest";
import { harmless } from "../../src/api/text.ts";
import { locate } from "../../src/briefs/locate.ts";
import { fenced } from "../../src/briefs/prompts.ts";
import { declaredBy } from "../../src/core/issues/issue-lines.ts";
import { overlap } from "../../src/core/items/files.ts";
import { lacksOf } from "../../src/core/items/readiness.ts";
import { Refusal } from "../../src/errors.ts";
import { parseSpec } from "../../src/features/specs/format/parse.ts";
import { matchSteps } from "../../src/features/specs/issues.ts";
import { markerKey, withoutMentionsOrKeywords } from "../../src/forge/text.ts";
import { limits } from "../../src/limits.ts";
import { parseIssue } from "../../src/tracker/markdown.ts";

const code = { git: async () => "", base: "HEAD", paths: [`src/${"a".repeat(40)}.js`] };
const spec = parseSpec("## Build order\n\n### Step 1 - Tax\n\n- Behaviours: A-1\n");

/** The processor time that it takes to do all that is done with the text of an issue. */
async function cost(text: string): Promise<number> {
  const before = process.cpuUsage();
  try {
    parseIssue("1", text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  const issue = { id: "1", title: text, body: text, open: true, labels: [], milestone: null, after: [], files: [] };
  const { files } = declaredBy(issue);
  overlap(
    files,
    files.map((file) => `-${file}`),
  );
  lacksOf(issue, false);
  matchSteps("specs/tax.md", spec, [issue]);
  await locate(code, issue);
  markerKey(withoutMentionsOrKeywords(harmless(fenced(text))));
  return process.cpuUsage(before).user;
}

const filled = (start: string, unit: string): string =>
  `${start}${unit.repeat(limits.issue / 4 / unit.length)}!\n---\n# Tax`;

const usual = await cost(filled("", "Some plain words.\n"));

// At this size, quadratic time is far beyond this bound on that of plain words.
test.each([
  ["", 'File "/app/cart/__init__.py", line 12, in _load\n'],
  ...["\n", " ", "> ", "- a\n", "[", "*a ", "`", "<!--", "_test", "fix-", "a.", "A-1."].map((unit) => ["", unit]),
  ["Acceptance", "\n"],
  ["Acceptance", ":"],
  ["", "Depends on\n"],
  ...["1", "1-9 ", "(", "~~ ", "a/", "http://a/", "#1 see "].map((unit) => ["Depends on: ", unit]),
  ...["a.b,", "{", "*a", "]("].map((unit) => ["Files: ", unit]),
  ["Files: ", "src/*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b "],
  ...["a:\n", " ", "\n", "["].map((unit) => ["---\n", unit]),
  ...[" ", "#1", '"'].map((unit) => ["---\nafter: 1", unit]),
  ...["\n", "\n *a", " "].map((unit) => ["---\nfiles:", unit]),
  ["", "Status: a\n"],
  ["", "a depends on #1 "],
  ["Depends on", " "],
  ["Depends on", "⛔"],
  ["Depends on: #1\n", "#1 and\n"],
  ["### Dependencies\n", "- 2-21\n"],
])("a long issue that is %j and then %j over and over costs about what any does", async (start, unit) => {
  expect(await cost(filled(start, unit))).toBeLessThan(30 * usual);
});
