import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
export const median = (times) => percentile(times, 0.5);

/** How many milliseconds something takes. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Takes each measure in turn, round after round, so that a busy moment falls on all alike. Gives their medians. */
export async function inTurn(rounds, ...measures) {
  const times = measures.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [at, measure] of measures.entries()) times[at].push(await measure());
  return times.map(median);
}

export async function until(condition, every = 25) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(every)) {
    const found = await condition();
    if (found) return found;
  }
  throw new Error(`This never came true: ${condition}`);
}

export const megabytes = (pid) => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
