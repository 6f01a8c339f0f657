import { join } from "node:path";
import { digest } from "../core/inputs.ts";
import { readJson, writeWhole } from "../files.ts";
import type { Paths } from "../paths.ts";
import type { Profile } from "../profile/schema.ts";
import { allowanceOf } from "./profile.ts";

/** One model's try at one commit. `solved` is null until that has been judged. */
export type Attempt = {
  sha: string;
  model: string;
  solved: boolean | null;
  costUsd: number;
  unpricedTurns: number;
  ms: number;
};

/** All that trials have found so far, so that nothing is run or paid for twice. */
export type Results = {
  folder: string;
  /** By commit: why it is skipped, or null. */
  unfit: Record<string, string | null>;
  attempts: Attempt[];
  save(): void;
};

/** Results count only under the settings that they were got with, so each set of those has a folder. */
export function resultsFolder({ state }: Paths, profile: Profile): string {
  const { setup, test, test_files, rungs } = profile.checks;
  const settings = [setup, test, test_files, rungs, profile.workdir, profile.run.retries, allowanceOf(profile)];
  return join(state, "trials", digest(settings));
}

export function openResults(folder: string): Results {
  const file = join(folder, "results.json");
  const { unfit = {}, attempts = [] } = readJson<Partial<Results>>(file) ?? {};
  return { folder, unfit, attempts, save: () => writeWhole(file, JSON.stringify({ unfit, attempts }, null, 2)) };
}

export const attemptFolder = ({ folder }: Results, { sha, model }: Attempt): string =>
  join(folder, `${sha.slice(0, 10)}-${digest(model).slice(0, 6)}`);

export const sumOf = (attempts: Attempt[], field: "costUsd" | "unpricedTurns" | "ms"): number =>
  attempts.reduce((sum, attempt) => sum + attempt[field], 0);
