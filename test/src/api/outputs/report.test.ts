import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tally } from "../../../../src/api/outputs/period.ts";
import { eventsSince } from "../../../../src/journal/since.ts";
import { pathsIn } from "../../../../src/paths.ts";
import { lastActive, recordActivity } from "../../../../src/records/activity.ts";
import { scratchFolder } from "../../../support/project.ts";

const minute = 60_000;
const minutely = (events) =>
  events.map((event, index) => ({ v: 1, seq: index + 1, at: new Date((index + 1) * minute).toISOString(), ...event }));

function journalOf(events) {
  const folder = scratchFolder();
  const paths = pathsIn(join(folder, "pipeline.toml"), folder);
  writeFileSync(paths.journal, events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  return paths;
}

test("the events of a period are found anywhere in a long journal", () => {
  const events = minutely(Array.from({ length: 3000 }, () => ({ type: "worker.reported", text: "é".repeat(300) })));
  const { journal } = journalOf(events);
  for (const first of [1, 2, 1500, 3000, 3001])
    expect([...eventsSince(journal, first * minute)].length).toBe(3001 - first);
});

test("the report starts at the end of the last visit, however often it is read in this one", () => {
  const paths = journalOf(minutely([{ type: "paused" }]));
  const look = (at) => [recordActivity(paths, at * minute), lastActive(paths, at * minute) / minute];
  expect([5, 20, 500, 501, 900].map(look)).toEqual([
    [false, 1],
    [false, 1],
    [true, 20],
    [false, 20],
    [true, 501],
  ]);
  writeFileSync(join(paths.state, "activity.json"), "{");
  expect(look(1000)).toEqual([true, 1]);
});

test("flaky tests and each kind of outage are read from the events", () => {
  const { flakes, outages } = tally(
    minutely([
      { type: "tracker.recovered" },
      { type: "model.failed", model: "far/big", error: "529" },
      { type: "model.failed", model: "far/big", error: "529" },
      { type: "model.recovered", model: "far/big" },
      { type: "effect.started", effect: { kind: "check", item: "7" } },
      { type: "effect.done", effect: "e5", kind: "check", result: { rungs: [], proof: { flaky: ["adds"] } } },
      { type: "effect.done", effect: "e0", kind: "gate", result: { flaky: ["sorts"] } },
      { type: "supervisor.started" },
      { type: "task.failed", task: "fetching", error: "no route" },
    ]),
    0,
  );
  expect(flakes).toEqual([{ test: "adds", id: "7" }, { test: "sorts" }]);
  expect(outages.map(({ what, since, until }) => [what, since / minute, until && until / minute])).toEqual([
    ["the tracker", 0, 1],
    ["far/big", 2, 4],
    ["the supervisor", 7, 8],
    ["fetching", 9, null],
  ]);
});
