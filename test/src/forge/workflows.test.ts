import { expect, test } from "vitest";
import { runsFor } from "../../../src/forge/workflows.ts";

const push = { push: "pipeline/7" };
const pull = { pullRequest: "main" };

test.each([
  ["on: push", push, true],
  ["\uFEFFon: [push, pull_request]\r\n", pull, true],
  ["on: push", pull, false],
  ["on:\n  push:\n  schedule:\n    - cron: '0 0 * * *'", push, true],
  ["on: { push: { branches: main } }", push, false],
  ["on: { push: { branches: ['*'] } }", push, false],
  ["on: { push: { branches: ['**'] } }", push, true],
  ["on: { push: { branches: ['**', '!pipeline/**'] } }", push, false],
  ["on: { push: { branches: ['!pipeline/**', 'pipeline/[0-9]+'] } }", push, true],
  ["on: { push: { branches-ignore: ['pipeline/*'] } }", push, false],
  ["on: { push: { tags: ['v*'] } }", push, false],
  ["on: { pull_request: { branches: [develop, 1.x] } }", pull, false],
  ["on: { pull_request: { branches: ['m.in', '+('] } }", pull, false],
  ["on: { pull_request: { types: [closed] } }", pull, false],
  ["on: { pull_request_target: { branches: [main] } }", pull, true],
  ["on: pull_request", { mergeQueue: "main" }, false],
  ["on: [merge_group]", { mergeQueue: "main" }, true],
  ["on: [push", push, false],
  ["", push, false],
])("whether %j runs for %j is %s", (workflow, trigger, runs) => {
  expect(runsFor(workflow, trigger)).toBe(runs);
});
