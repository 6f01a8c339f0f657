import { setTimeout as sleep } from "node:timers/promises";

/** Polls a condition. Returns false if it is still false after `timeout` milliseconds. */
export async function waitFor(condition: () => boolean | Promise<boolean>, timeout = 5000): Promise<boolean> {
  for (const began = Date.now(); Date.now() - began < timeout; await sleep(10)) if (await condition()) return true;
  return false;
}
