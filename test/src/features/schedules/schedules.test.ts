import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { isIdle } from "../../../../src/core/plan.ts";
import { loadProfile } from "../../../../src/profile/load.ts";
import { apply, emptyState, plan } from "../../../../src/rules.ts";
import { scratchFolder, writeFiles } from "../../../support/project.ts";

function profileWith(...entries) {
  const folder = scratchFolder();
  const schedule = entries.map((entry) => ({ name: "job", run: "true", ...entry }));
  const roles = { coder: ["anthropic/a"], reviewer: ["anthropic/b"] };
  writeFiles(folder, { "pipeline.toml": stringify({ checks: { test: "true" }, roles, schedule }) });
  return loadProfile(join(folder, "pipeline.toml"));
}

/** The loop on a made-up clock. Each run takes `takes` milliseconds. */
function clockwork(entry, takes = 1000) {
  const profile = profileWith(entry);
  const starts: string[] = [];
  let state = emptyState();
  let now = 0;
  const append = (event) => {
    state = apply(state, [{ ...event, v: 1, seq: state.seq + 1, at: new Date(now).toISOString() }]);
  };
  function awake(from, to, circumstances = {}) {
    for (now = Date.parse(from); ; ) {
      const next = plan(state, profile, now, circumstances);
      for (const event of next.events) append(event);
      if (next.events.length > 0) continue;
      const [effect] = Object.values(state.effects);
      if (effect) {
        starts.push(new Date(now).toISOString().slice(5, 16));
        now += takes;
        append({
          type: "effect.done",
          effect: effect.id,
          kind: "job",
          result: { failure: null, endedAt: now, log: null },
        });
      } else if (next.wakeAt > Date.parse(to)) return isIdle(state, next);
      else now = next.wakeAt;
    }
  }
  return { starts, awake, append };
}

test.each([
  ["30 1 * * *", "03-07", "03-10", ["03-07T06:30", "03-08T06:30", "03-09T05:30"]],
  ["30 2 * * *", "03-07", "03-10", ["03-07T07:30", "03-08T07:30", "03-09T06:30"]],
  ["30 1 * * *", "10-31", "11-03", ["10-31T05:30", "11-01T05:30", "11-02T06:30"]],
  ["30 2 * * *", "10-31", "11-03", ["10-31T06:30", "11-01T07:30", "11-02T07:30"]],
])("%s runs once a day across the clock change after %s", (cron, from, to, expected) => {
  const { starts, awake } = clockwork({ cron, zone: "America/New_York" });
  awake(`2026-${from}T00:00Z`, `2026-${to}T00:00Z`);
  expect(starts).toEqual(expected);
});

test("an hourly entry runs in both of the repeated hours", () => {
  const { starts, awake } = clockwork({ cron: "0 * * * *", zone: "America/New_York" });
  awake("2026-11-01T04:30Z", "2026-11-01T07:30Z");
  expect(starts).toEqual(["11-01T05:00", "11-01T06:00", "11-01T07:00"]);
});

test("nine hours of sleep make one catch-up run", () => {
  const { starts, awake } = clockwork({ cron: "0 * * * *", zone: "UTC" });
  awake("2026-06-01T00:30Z", "2026-06-01T01:10Z");
  awake("2026-06-01T10:10Z", "2026-06-01T11:10Z");
  expect(starts).toEqual(["06-01T01:00", "06-01T10:10", "06-01T11:00"]);
});

test("a time that comes during the entry's own run is skipped", () => {
  const { starts, awake } = clockwork({ cron: "0 * * * *", zone: "UTC" }, 90 * 60_000);
  awake("2026-06-01T00:30Z", "2026-06-01T04:00Z");
  expect(starts).toEqual(["06-01T01:00", "06-01T03:00"]);
});

test("a pause or a short machine holds a run back, and leaves the pipeline idle", () => {
  const { starts, awake, append } = clockwork({ cron: "0 * * * *", zone: "UTC" });
  expect(awake("2026-06-01T00:59Z", "2026-06-01T01:01Z", { shortage: () => "no memory" })).toBe(true);
  append({ type: "paused" });
  expect(awake("2026-06-01T01:02Z", "2026-06-01T03:10Z")).toBe(true);
  append({ type: "resumed" });
  awake("2026-06-01T03:10Z", "2026-06-01T03:20Z");
  expect(starts).toEqual(["06-01T03:10"]);
});

test.each([
  [[{ cron: "61 * * * *" }], "schedule[0].cron: expected a cron time"],
  [[{ cron: "0 * * * *", zone: "Mars" }], "schedule[0].zone: expected a time zone"],
  [[{}], "expected either cron or on"],
  [[{ on: "push", host: "-v" }], "schedule[0].host: expected a host"],
  [[{ on: "push" }, { on: "idle" }], "schedule[1].name: expected a name of its own"],
])("the entries %j are refused, with the cause", (entries, message) => {
  expect(() => profileWith(...entries)).toThrow(message);
});
