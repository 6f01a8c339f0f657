import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeBrief } from "../../../src/briefs/brief.ts";
import { describeChecks } from "../../../src/briefs/checks.ts";
import { rulesAt } from "../../../src/briefs/rules.ts";
import { makeRun } from "../../support/core.ts";
import { openSample } from "../../support/opened.ts";

const filesIn = (text) => text.match(/(?<=^## )\S+$/gm) ?? [];

test("rules are read once each, through links and imports, and a folder's only when it is in play", async () => {
  const { project, root, home, git, change } = await openSample({
    files: {
      "AGENTS.md": "\uFEFFSee @docs/style.md.\r\nNot `@docs/quoted.md`, @docs/none.md or @../../outside.md.\r\n",
      "docs/style.md": "@alice likes tabs.\n\n@deep/more.md\n@../AGENTS.md\n",
      "docs/deep/more.md": "```\n@../quoted.md\n```\n",
      "docs/quoted.md": "Quoted.\n",
      "api/.claude/CLAUDE.md": "Of the API.\n",
      "api/v1/CLAUDE.md": "@rules.md\n",
      "api/v1/rules.md": "Of one version.\n",
      "api/v2/claude.md": "@rules.md\n",
      "api/v2/rules.md": "Of one version.\n",
      "api-old/AGENTS.md": "Of the old API.\n",
      "node_modules/left/AGENTS.md": "A stranger's.\n",
    },
  });
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  symlinkSync(join(home, ".gitconfig"), join(root, "CONTRIBUTING.md"));
  git("add", "CLAUDE.md", "CONTRIBUTING.md");
  const base = await change({ "api/AGENTS.md": "Of the API, for all.\n" });

  const { general, local } = await rulesAt(project, base, ["api/v1/new.js", "api/v2", "node_modules/left/index.js"]);
  expect(filesIn(general)).toEqual(["AGENTS.md", "docs/style.md", "docs/deep/more.md"]);
  expect(general).not.toMatch(/[\r\uFEFF]/);
  expect(filesIn(local)).toEqual(["api/.claude/CLAUDE.md", "api/AGENTS.md", "api/v1/rules.md", "api/v2/rules.md"]);
  expect(local).toMatch(/other folders[^]*```text\napi-old\/AGENTS.md\n```$/);
  expect((await rulesAt(project, base, [])).general).toBe(general);
});

test("the checks are listed, with the runner's own way to run one test", async () => {
  const rungs = [{ name: "lint", run: "npm run lint", paths: ["lib/**"] }];
  const { project, tip } = await openSample({
    files: { "package.json": '{"scripts":{"test":"mocha --check-leaks test/"}}' },
    profile: { checks: { test: "npm test", rungs } },
  });
  expect(await describeChecks(project, tip)).toMatch(
    /- tests: `npm test`\n- lint, if you change lib\/\*\*: `npm run lint`[^]*mocha --check-leaks <file>`/,
  );
});

test("with no checks.test_files, a brief finds the test to write first by its usual name", async () => {
  const { project, tip } = await openSample({ files: { "tax.py": "rate = 1\n", "test_tax.py": "import tax\n" } });
  project.profile.checks.test_files = [];
  const run = makeRun();
  run.append([{ type: "issue.seen", issue: { ...run.issue("1"), body: "The rate in `tax.py` is wrong." } }]);
  const brief = await writeBrief(project, {
    item: run.state.items[1],
    step: project.profile.steps[0],
    tree: { base: tip, work: tip, change: null },
    assignment: { role: "coder", task: "coder", writes: true },
    remarks: [],
  });
  expect(brief).toContain("Add a case to `test_tax.py`");
});
