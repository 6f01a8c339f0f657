import type { Ran } from "../../jail/run.ts";

/** `name` has its suites, joined by " > ". `file` starts at the repository's root. */
export type TestResult = {
  name: string;
  file: string | null;
  outcome: "passed" | "failed" | "skipped";
  message?: string;
};

/** `tests` is undefined if no runner was recognised. `broken` has a message for each file that could not be loaded. */
export type TestRun = Ran & { tests?: TestResult[]; runners: string[]; broken: string[] };

export type Results = Pick<TestRun, "tests" | "runners" | "broken">;
