import { join } from "node:path";

/** What the runner is to do. */
export type Order = { argv: string[]; timeout: number; folder: string; id: string };

/** A run's files, in its entry's folder. `claim` is made once, by the runner that gets to run the command. */
export const runFiles = (folder: string, id: string): Record<"log" | "claim" | "result" | "launch", string> => ({
  log: join(folder, `${id}.log`),
  claim: join(folder, `${id}.claim`),
  result: join(folder, `${id}.json`),
  launch: join(folder, `${id}.sh`),
});
