import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeWhole } from "../../files.ts";
import { line } from "../../git/git.ts";
import { shortHash } from "../../paths.ts";
import type { CheckContext } from "../one-check.ts";
import type { TestRun } from "../tests/run.ts";

// Results are kept by tree, so that a base is run once, or not at all if it was checked on its way there.

const kept = 30;

/** Without `tests`, the command gave only an exit code. */
export type Stored = Pick<TestRun, "tests" | "runners" | "ms">;

const folderOf = ({ project }: CheckContext): string => join(project.paths.state, "results");

async function fileFor(context: CheckContext, sha: string, command: string): Promise<string> {
  const tree = await line(context.project.mirror.git(["rev-parse", `${sha}^{tree}`]));
  return join(folderOf(context), `${shortHash(`${context.inputs} ${tree} ${command}`)}.json`);
}

const latestFile = (context: CheckContext): string => join(folderOf(context), `latest-${context.inputs}.json`);

export const storedRun = async (context: CheckContext, sha: string, command: string): Promise<Stored | undefined> =>
  readJson<Stored>(await fileFor(context, sha, command));

/** The latest green run of these checks on any tree, without its tests. */
export const latestRun = (context: CheckContext): (Omit<Stored, "tests"> & { hasResults: boolean }) | undefined =>
  readJson(latestFile(context));

/** Keeps a green run. */
export async function storeRun(context: CheckContext, sha: string, command: string, run: TestRun): Promise<void> {
  const { runners, ms } = run;
  const tests = run.tests?.map(({ message: _, ...test }) => test);
  writeWhole(await fileFor(context, sha, command), JSON.stringify({ tests, runners, ms }));
  if (command === context.project.profile.checks.test)
    writeWhole(latestFile(context), JSON.stringify({ runners, ms, hasResults: tests !== undefined }));
  const files = readdirSync(folderOf(context)).map((name) => join(folderOf(context), name));
  const age = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  for (const file of files.sort((a, b) => age(b) - age(a)).slice(kept)) rmSync(file, { force: true });
}
