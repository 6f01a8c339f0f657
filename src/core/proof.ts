import type { CheckResult, CheckRun, Hold, WholeResult } from "./evidence.ts";

const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`;

/** What a run has proved, in a line. One whose tests are not green has none. */
export function proofLine({ rungs, proof, partial }: CheckRun): string | null {
  if (!rungs.some(({ name, result }) => name === "tests" && result === "green")) return null;
  if (!proof) return "exit code only";
  const { tests = 0, added = 0, failOnBase, functions, noticed, untried = [], runs, flaky = [] } = proof;
  const ofThem = failOnBase === added ? "the " : "";
  return [
    `${counted(tests, partial ? "related test passes" : "test passes", partial ? "related tests pass" : "tests pass")}, ${added || "none"} new`,
    added > 0 && failOnBase !== undefined && `${ofThem}${counted(failOnBase, "fails", "fail")} on the base`,
    functions &&
      `they notice ${noticed} of ${counted(functions, "changed function", "changed functions")}${untried.length > 0 ? ` (${untried.length} untried)` : ""}`,
    runs && `steady in ${runs} runs`,
    flaky.length > 0 && counted(flaky.length, "old test is flaky", "old tests are flaky"),
  ]
    .filter(Boolean)
    .join("; ");
}

/** Some holds, with their lines, as a person is shown them. */
export function shownHolds(holds: Hold[]): string[] {
  const shown = holds.slice(0, 20).map(({ file, why, lines }) => [`${file}: ${why}`, ...lines].join("\n"));
  return holds.length > 20 ? [...shown, `… and ${holds.length - 20} more`] : shown;
}

/** A run of the related tests, once the whole suite has run too. */
export function withWholeSuite({ partial: _, ...run }: CheckRun, whole: WholeResult, ms: number): CheckRun {
  const { part, failure, log, tests, flaky = [] } = whole;
  const result: CheckResult = { name: "whole suite", result: part ? "red" : "green", ms, log, note: null };
  const proof = run.proof && {
    ...run.proof,
    tests: tests ?? run.proof.tests,
    flaky: [...new Set([...(run.proof.flaky ?? []), ...flaky])],
  };
  return { ...run, rungs: [...run.rungs, result], failure, ...(proof && { proof }) };
}

/** The check that compares a run's tests with its base's. */
export const oldTestsCheck = "old tests";
