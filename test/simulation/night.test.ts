import { expect, onTestFinished, test, vi } from "vitest";
import { newSimulation, run } from "./history.ts";
import { atEnd } from "./promises.ts";
import { boot } from "./supervisor.ts";
import { addIssue } from "./tracker.ts";

const [minute, hour] = [60_000, 3_600_000];

/** Each lasts for some hours, and comes once so many calls have been answered. */
const outages = [
  [4, 3, () => ({ status: 529, text: "529 Overloaded" })],
  [9, 2, () => ({ status: 429, headers: { "retry-after": "50" }, text: "429 rate_limit_error" })],
  [14, 1, () => ({ text: "terminated" })],
  [19, 5, (left) => ({ status: 429, headers: { "retry-after": `${left / 1000}` }, text: "429 usage limit reached" })],
];

test.for([
  [1, false],
  [2, false],
  [3, true],
  [4, true],
])(
  "twelve issues land with nobody there, through outages of hours (seed %i, fallback %s)",
  async ([seed, fallback]) => {
    const scenario = { seed, fallback, faults: [], features: ["notify"], flow: "lean", land: "push", slots: {} };
    const sim = newSimulation({ ...scenario, coders: 3, autoLand: true, fleet: { workers: 9 } });
    const clock = vi.spyOn(Date, "now").mockImplementation(() => sim.now);
    onTestFinished(() => clock.mockRestore());
    const coming = [...outages];
    const [asked, early, calls] = [[], [], []];
    let [outage, answered] = [{ until: 0 }, 0];
    sim.refusal = ({ model }) => {
      if (sim.now >= outage.until && answered >= coming[0]?.[0]) {
        const [, hours, refusal] = coming.shift();
        outage = { since: sim.now, until: sim.now + hours * hour, refusal };
      }
      if (sim.now >= outage.until || model !== "far/big") return void (answered += 1);
      const refusal = outage.refusal(outage.until - sim.now);
      if (refusal.headers) asked.push([sim.now, sim.now + refusal.headers["retry-after"] * 1000]);
      return refusal;
    };
    sim.onCall = ({ model }) => {
      if (model !== "far/big") return;
      // The supervisor reads a log within 20 ms.
      if (asked.some(([at, until]) => sim.now > at + 20 && sim.now < until)) early.push(sim.now);
      if (sim.now > outage.since + 30 * minute && sim.now < outage.until) calls.push(sim.now);
    };
    sim.after(0, () => boot(sim));
    for (let id = 1; id <= 12; id++) sim.after(1, () => addIssue(sim, `${id}`, {}));
    await run(sim);

    atEnd(sim);
    const events = sim.journal.map((line) => JSON.parse(line));
    expect(sim.truth.landed.size).toBe(12);
    expect(early).toEqual([]);
    expect(
      events.filter(({ type, spends }) => spends || /^(entry.opened|item.stopped|item.flagged)/.test(type)),
    ).toEqual([]);
    const notices = events.filter(({ effect }) => effect?.news?.kind === "notice");
    if (fallback) {
      expect(notices).toHaveLength(1);
      expect(Object.values(sim.state.days).flatMap(Object.keys)).toContain("coder near/free");
      return;
    }
    expect(coming).toEqual([]);
    expect(notices.length).toBeGreaterThan(0);
    expect(notices.length).toBeLessThanOrEqual(outages.length);
    // One worker tries for all, at most every two and a half minutes, and at least every five.
    const gaps = calls.slice(1).map((at, index) => at - calls[index]);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(2.5 * minute);
    expect(gaps.filter((gap) => gap <= 6 * minute).length).toBeGreaterThan(30);
  },
);
