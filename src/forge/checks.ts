import { stripVTControlCharacters } from "node:util";
import { capped } from "../limits.ts";
import type { Adapter } from "./adapter.ts";
import type { Forge } from "./forge.ts";

const mostLog = 10_000;
const mostLogs = 5;

/** The CI of any forge. */
export const checksOf = (
  adapter: Adapter,
): Pick<Forge, "checks" | "expectedChecks" | "missingChecks" | "failureLogs"> => ({
  checks: async (sha) => (await adapter.checkRows(sha)).map(({ name, state }) => ({ name, state })),

  async expectedChecks(name) {
    const branch = await adapter.branch(name);
    if (!branch) return { names: [], required: false };
    if (branch.requiredChecks.length > 0) return { names: branch.requiredChecks, required: true };
    const ran = (await adapter.checkRows(branch.head)).filter(({ state }) => state !== "skipped");
    return { names: [...new Set(ran.map((check) => check.name))], required: false };
  },

  missingChecks: (expected, checks) =>
    expected.names.filter((name) => !checks.some((check) => adapter.isExpected(name, check, expected))).toSorted(),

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
