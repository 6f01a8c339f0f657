import { basename, join } from "node:path";
import { readJson } from "../files.ts";
import { entriesFrom } from "../journal/lines.ts";
import { type Caps, type Charge, capReached } from "./caps.ts";
import { chargeIn } from "./charges.ts";
import { type WorkerSetup, workerFiles } from "./setup.ts";

/** Why the worker in a folder may not call its model now, by the caps and every worker's log. */
export function checkCaps(folder: string): string | undefined {
  const { caps } = readJson<WorkerSetup>(workerFiles(folder).setup) as WorkerSetup;
  const since = (name: string, offset: number): Charge[] =>
    [...entriesFrom(workerFiles(join(folder, "..", name)).log, offset)].flatMap(({ entry }) => chargeIn(entry));
  return capReached(readJson<Caps>(caps) as Caps, basename(folder), since, Date.now());
}
