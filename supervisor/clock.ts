import type { Event } from "../src/core/events.ts";

const beat = 5000;
/** A beat that is later than this was not held up by a busy machine alone. */
const longestLag = 20_000;

/** Notices that the machine has slept, or that its clock was set. `jumps` gives each once, and `wake` is told of it. */
export function watchClock(wake: () => void): { jumps(): Event[]; stop(): void } {
  let last = Date.now();
  const found: Event[] = [];
  function read(): void {
    const by = Date.now() - last;
    if (Math.abs(by) > beat + longestLag) found.push({ type: "clock.jumped", from: last, by });
    last += by;
  }
  const timer = setInterval(() => {
    read();
    if (found.length > 0) wake();
  }, beat);
  return {
    jumps() {
      read();
      return found.splice(0);
    },
    stop: () => clearInterval(timer),
  };
}
