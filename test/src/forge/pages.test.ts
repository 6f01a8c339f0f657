import { Octokit } from "@octokit/rest";
import { expect, test } from "vitest";
import { Rejection } from "../../../src/forge/connection.ts";
import { allRows } from "../../../src/forge/pages.ts";

/** Reads a list whose pages hold two rows, and gives its rows and the addresses that were asked for. */
async function read(...pages) {
  const asked = [];
  const list = {
    route: "GET /rows",
    size: 2,
    urlOf: (page) => `http://forge/rows?page=${page}`,
    async read(url) {
      const page = pages[asked.push(url) - 1];
      if (page instanceof Error) throw page;
      return { headers: {}, ...page };
    },
  };
  return { rows: await allRows({ paginate: new Octokit().paginate, baseUrl: "http://forge" }, list), asked };
}

test("a link is followed at the forge's own address, whatever host it names", async () => {
  const headers = { link: '<http://localhost:3000/rows?after=b>; rel="next"' };
  expect(await read({ data: ["a"], headers }, { data: ["b"] })).toEqual({
    rows: ["a", "b"],
    asked: ["http://forge/rows?page=1", "http://forge/rows?after=b"],
  });
});

test.for([
  ["a full page", [{ data: ["a", "b"] }, { data: ["c"] }], ["a", "b", "c"]],
  [
    "a higher total",
    [{ data: ["a"], headers: { "x-total-count": "2" } }, { data: { total_count: 2, runs: ["b"] } }],
    ["a", "b"],
  ],
  ["a list that is not paged", [{ data: ["a", "b"] }, { data: ["a", "b"] }], ["a", "b"]],
])("with no link, it reads on after %s", async ([, pages, rows]) => {
  expect((await read(...pages)).rows).toEqual(rows);
});

test("a refused page is an error, and never the end of the list", async () => {
  await expect(read({ data: ["a", "b"] }, new Rejection("GET /rows", 409, "Conflict"))).rejects.toThrow("Conflict");
});
