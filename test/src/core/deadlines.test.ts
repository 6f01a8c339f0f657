import { expect, onTestFinished, test, vi } from "vitest";
import { afterAwake } from "../../../src/timeout.ts";
import { watchClock } from "../../../supervisor/clock.ts";
import { runWithBusyCoder } from "../../support/core.ts";

const [minute, hour] = [60_000, 3_600_000];
const alarms = (run) => run.events.filter(({ type }) => type === "assignment.nudged" || type === "item.flagged");

test.for([
  ["a night's sleep", 9 * hour],
  ["a clock that is set back", -hour],
])("a deadline counts only the time awake, across %s", ([, by]) => {
  const run = runWithBusyCoder();
  run.wait(9 * minute);
  run.append([{ type: "clock.jumped", from: run.now, by }]);
  run.wait(by + minute - 1);
  expect(alarms(run)).toEqual([]);
  run.wait(1);
  expect(alarms(run)).toMatchObject([{ nudge: "silent" }]);
});

test("a sleep is noticed once, and a command's time limit leaves it out", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [wake, expired] = [vi.fn(), vi.fn()];
  const clock = watchClock(wake);
  afterAwake(10 * minute, expired);
  vi.advanceTimersByTime(5 * minute);
  expect(clock.jumps()).toEqual([]);

  const from = Date.now();
  vi.setSystemTime(from + hour);
  const awake = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => awake() + hour);
  vi.advanceTimersByTime(4 * minute);
  expect(wake).toHaveBeenCalled();
  expect(clock.jumps()).toEqual([{ type: "clock.jumped", from, by: hour + 5000 }]);
  expect(clock.jumps()).toEqual([]);
  expect(expired).not.toHaveBeenCalled();
  vi.advanceTimersByTime(minute);
  expect(expired).toHaveBeenCalledOnce();
});
