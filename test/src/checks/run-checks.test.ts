import { expect, test } from "vitest";
import { runChecks } from "../../../src/checks/run-checks.ts";
import { parseIssue } from "../../../src/tracker/markdown.ts";
import { maintained } from "../../support/repository.ts";

test("a change that left a file out passes a commit-msg hook, in a tree that is new", async () => {
  const { project, tip, code } = await maintained(
    "printf '#!/bin/sh\\n' > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg",
  );
  const { tree } = await code("echo Welcome > NOTES.md");
  const { issue } = parseIssue("1", "# Add notes");
  const item = { id: "1", origin: "issue", issue, tree: { ...tree, leftOut: ["scratch.txt"] } };
  const request = { item, base: tip, change: tree.change, tree: "check-1", inputs: { commands: "" }, baseGreen: true };
  const { rungs, failure } = await runChecks(project, request, new AbortController().signal);
  expect([rungs.find(({ name }) => name === "message").result, failure]).toEqual(["green", null]);
});
