import { expect, test } from "vitest";
import { operationFor } from "./description.ts";

const operation = (method, path, more = {}) =>
  operationFor({ method, path: `/repos/acme/shop${path}`, query: {}, body: {}, ...more });

test("a route, parameter or field that GitHub does not describe is found out", () => {
  expect(operation("GET", "/labels/a/b")).toBeUndefined();
  expect(operation("GET", "/issues", { query: { page: "2", state: "open" } }).requestFaults()).toEqual([]);
  expect(
    operation("GET", "/issues", { query: { limit: "50" } })
      .requestFaults()
      .join(),
  ).toContain("limit");
  expect(operation("POST", "/issues").requestFaults().join()).toContain("title");
  const merge = operation("PUT", "/pulls/1/merge", { body: { merge_method: "fast-forward" } });
  expect(merge.requestFaults().join()).toContain("merge_method");
  expect(operation("GET", "/pulls/1").replyFaults({ number: "1" }).join()).toContain("must be integer");
});

test("a field that our version of the API has removed is found out", () => {
  expect(operation("GET", "/pulls/1").replyFaults({ merge_commit_sha: "a" }).join()).toContain("merge_commit_sha");
});
