import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { live, newSimulation } from "./history.ts";
import { scenarios } from "./scenario.ts";

const numRuns = Math.ceil(Number(process.env.HISTORIES ?? 72) / 6);

test("the promises hold while finished items leave the state at once", { timeout: 0 }, async () => {
  let sim;
  let archived = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => sim?.now ?? 0);
  onTestFinished(() => clock.mockRestore());
  const holds = fc.asyncProperty(scenarios, async (scenario) => {
    sim = newSimulation({ ...scenario, archives: true });
    clock.mockClear();
    await live(sim, scenario);
    archived += sim.archived.size;
  });
  await fc.assert(holds, { numRuns, seed: Number(process.env.SEED ?? 5) });
  expect(archived).toBeGreaterThan(0);
});
