import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeWhole } from "../../files.ts";
import { treeOf } from "../../git/files.ts";
import { shortHash } from "../../paths.ts";
import type { CheckContext } from "../one-check.ts";
import type { TestRun } from "../tests/results.ts";

// Green runs are kept by tree and command, so that nothing runs twice, and a train's result is the next base's.

const kept = 200;

/** Without `tests`, the command gave only an exit code. */
export type Stored = Pick<TestRun, "tests" | "runners" | "ms"> & { at?: number };

const folderOf = ({ project }: CheckContext): string => join(project.paths.state, "results");

async function fileFor(context: CheckContext, sha: string, command: string): Promise<string> {
  const tree = await treeOf(context.project.mirror, sha);
  return join(folderOf(context), `${shortHash(`${context.inputs} ${tree} ${command}`)}.json`);
}

const latestFile = (context: CheckContext): string => join(folderOf(context), `latest-${context.inputs}.json`);

export const storedRun = async (context: CheckContext, sha: string, command: string): Promise<Stored | undefined> =>
  readJson<Stored>(await fileFor(context, sha, command));

/** What the latest green run of the tests, on any tree, showed of them. `ms` is 0 until the whole suite has run. */
export const latestRun = (context: CheckContext): (Omit<Stored, "tests"> & { hasResults: boolean }) | undefined =>
  readJson(latestFile(context));

export async function storeRun(context: CheckContext, sha: string, command: string, run: Stored): Promise<void> {
  const tests = run.tests?.map(({ message: _, ...test }) => test);
  writeWhole(
    await fileFor(context, sha, command),
    JSON.stringify({ tests, runners: run.runners, ms: run.ms, at: Date.now() }),
  );
  const files = readdirSync(folderOf(context)).map((name) => join(folderOf(context), name));
  if (files.length < 1.25 * kept) return;
  const ages = new Map(files.map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0]));
  for (const [file] of [...ages].sort(([, a], [, b]) => b - a).slice(kept)) rmSync(file, { force: true });
}

export async function storeTests(context: CheckContext, sha: string, command: string, run: Stored): Promise<void> {
  await storeRun(context, sha, command, run);
  const isWhole = command === context.project.profile.checks.test;
  if (!isWhole && latestRun(context)) return;
  const latest = { runners: run.runners, ms: isWhole ? run.ms : 0, hasResults: run.tests !== undefined };
  writeWhole(latestFile(context), JSON.stringify(latest));
}
