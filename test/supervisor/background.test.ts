import { expect, test } from "vitest";
import { outcomeOf } from "../../supervisor/background.ts";
import { makeRun } from "../support/core.ts";

test("a failing background task reaches the log and status once for each error, and leaves when it works again", async () => {
  const run = makeRun();
  async function fetch(error) {
    run.wait(1000);
    run.append(await outcomeOf(run, "fetching", () => error && Promise.reject(new Error(error))));
  }
  await fetch();
  expect(run.events).toEqual([]);

  await fetch("no route");
  const since = new Date(run.now).toISOString();
  await fetch("no route");
  await fetch("permission denied");
  expect(run.status().problems).toEqual([{ task: "fetching", error: "permission denied", since }]);

  await fetch();
  expect(run.status().problems).toEqual([]);
  expect(run.log()).toEqual([
    "fetching failed: no route",
    "fetching failed: permission denied",
    "fetching is no longer failing",
  ]);
});
