import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { effectKinds } from "../../src/journal/validate.ts";
import { live, newSimulation } from "./history.ts";
import rare from "./rare.json" with { type: "json" };
import { everythingFailsOnce, pointed, scenarios } from "./scenario.ts";

const seeds = process.env.SEED ? [Number(process.env.SEED)] : [1, 2, 3, 4];
const numRuns = Math.ceil(Number(process.env.HISTORIES ?? 48) / seeds.length);

test("the promises hold through random histories, and every item ends", { timeout: 0 }, async () => {
  let sim;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => sim?.now ?? 0);
  onTestFinished(() => clock.mockRestore());
  const seen = new Set();

  const holds = fc.asyncProperty(scenarios, async (scenario) => {
    sim = newSimulation(scenario);
    clock.mockClear();
    try {
      await live(sim, scenario);
    } catch (error) {
      error.message += `\n\nThe journal ends:\n${sim.journal.slice(-Number(process.env.LINES_SHOWN ?? 40)).join("\n")}`;
      throw error;
    }
    for (const wait of sim.truth.waits) seen.add(/\(files\)|stacked on|which has stopped|claimed by/.exec(wait)?.[0]);
    for (const name of whatHappened(sim.journal)) seen.add(name);
  });
  const examples = [...everythingFailsOnce, ...pointed].map((one) => [one]);
  await fc.assert(holds, { numRuns: examples.length, examples });
  for (const seed of seeds) await fc.assert(holds, { numRuns, seed });

  // A world that had gone tame would keep every promise too.
  const nudges = ["remind", "carry-on", "retry", "silent", "steer", "restart"];
  const events = [
    "assignment.parked",
    "assignment.handed-over",
    "item.escalated",
    "message.undelivered",
    "merge.filed",
    "evidence.voided",
    "lost.wanted",
    "gate.red",
    "gate.cut",
    "ci.mending",
    "ci.green",
    "message.returned",
    "worker.abandoned",
    "manager.settled",
    "manager.advised",
    "release.finished",
  ];
  // Only version 0.1.0 started a push of one item.
  const effects = effectKinds
    .filter((kind) => kind !== "push")
    .flatMap((kind) => ["started", "done", "failed"].map((end) => `${kind} ${end}`));
  const wanted = ["(files)", "stacked on", "which has stopped", "claimed by", ...nudges, ...events, ...effects];
  const missing = () => wanted.filter((name) => !seen.has(name));
  // Any change to the rules shifts the dice, so the aimed scenarios are thrown again until they have hit everything.
  for (let round = 1; round <= 10 && missing().length > 0; round++) {
    const again = examples.map(([one]) => [{ ...one, seed: one.seed + 100 * round }]);
    await fc.assert(holds, { numRuns: again.length, examples: again });
  }
  expect(missing()).toEqual([]);
});

function whatHappened(journal) {
  const events = journal.map((line) => JSON.parse(line));
  return events.map(({ type, nudge, effect }) => {
    if (!effect) return nudge ?? type;
    const { kind } = type === "effect.started" ? effect : events[effect.slice(1) - 1].effect;
    return type.replace("effect.", `${kind} `);
  });
}

// Histories that only a long run draws.
test.for(Object.entries(rare))("%s", async ([, scenario]) => {
  const sim = newSimulation(scenario);
  const clock = vi.spyOn(Date, "now").mockImplementation(() => sim.now);
  onTestFinished(() => clock.mockRestore());
  await expect(live(sim, scenario)).resolves.toBeUndefined();
});
