import { stripVTControlCharacters } from "node:util";
import { capped } from "../limits.ts";
import type { Adapter } from "./adapter.ts";
import type { Forge } from "./forge.ts";

const mostLog = 10_000;
const mostLogs = 5;

/** A status has no state for a run that was cancelled, so each CI says that in words. */
export const saysCancelled = (description: string): boolean =>
  /\b(cancell?ed|aborted)\b/i.test(description) && !/\bfail/i.test(description);

/** The CI of any forge. */
export const checksOf = (
  adapter: Adapter,
  /** When each check was last seen on a branch's head. A head that was just pushed has yet to get all of its own. */
  lastSeen = new Map<string, Map<string, number>>(),
): Pick<Forge, "checks" | "expectedChecks" | "missingChecks" | "failureLogs"> => ({
  checks: async (sha) => (await adapter.checkRows(sha)).map(({ name, state }) => ({ name, state })),

  async expectedChecks(name, { ci_wait, ci_optional }) {
    const branch = await adapter.branch(name);
    if (!branch) return { names: [], required: false };
    if (branch.requiredChecks.length > 0) return { names: branch.requiredChecks, required: true };
    const rows = await adapter.checkRows(branch.head);
    const now = Date.now();
    const seen = new Map([...(lastSeen.get(name) ?? [])].filter(([, at]) => now - at < ci_wait));
    for (const row of rows) if (row.state !== "skipped") seen.set(row.name, now);
    lastSeen.set(name, seen);
    const isOptional = (check: string): boolean => ci_optional.some((one) => adapter.isExpected(one, check, false));
    return { names: [...seen.keys()].filter((check) => !isOptional(check)), required: false };
  },

  missingChecks: (expected, checks) =>
    expected.names
      .filter((name) => !checks.some((check) => adapter.isExpected(name, check.name, expected.required)))
      .toSorted(),

  async failureLogs(sha) {
    const failed = (await adapter.checkRows(sha)).filter(({ state }) => state === "red");
    const shown = failed.slice(0, mostLogs);
    const logs = await Promise.all(
      shown.map(async ({ name, summary, log }) => {
        const text = endOf((await log?.()) ?? "") || summary || "It gives no log.";
        return `${name} failed:\n${capped(text, Math.floor(mostLog / shown.length))}`;
      }),
    );
    return [...logs, ...failed.slice(shown.length).map(({ name }) => `${name} failed too.`)].join("\n\n");
  },
});

/** The end of a job's log, up to its last error and without the time that starts each line. */
function endOf(log: string): string {
  const lines = stripVTControlCharacters(log)
    .replaceAll(/^\uFEFF?\d{4}-\S+Z /gm, "")
    .split("\n");
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  return lines.slice(0, end).slice(-200).join("\n").trim();
}
