import type { Ran } from "../../jail/run.ts";
import { type CheckContext, runHere } from "../one-check.ts";

export type TestResult = { name: string; file: string | null; outcome: "passed" | "failed" | "skipped"; message?: string };
export type TestRun = Ran & { tests?: TestResult[]; runners: string[]; broken: string[] };

export async function runTests(context: CheckContext, command: string, _options?: { timeout?: number }): Promise<TestRun> {
  return { ...(await runHere(context, command)), runners: [], broken: [] };
}

export async function commandFor(_context: CheckContext, _runners: string[], _files: string[]): Promise<string | undefined> {
  return undefined;
}
