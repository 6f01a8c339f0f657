import { type CheckAdapter, type CheckRow, repoRoute } from "../adapter.ts";
import { saysCancelled } from "../checks.ts";
import type { Client } from "../client.ts";
import type { Check } from "../forge.ts";

type CheckRun = {
  id: number;
  name: string;
  status: string;
  conclusion: string | null;
  app?: { slug?: string } | null;
  check_suite?: { id: number } | null;
  output?: { title: string | null; summary: string | null };
};
type Status = { context: string; state: string; description?: string | null };

/** The conclusions of check runs and the states of commit statuses. Any other is red. */
const states: Record<string, Check["state"]> = {
  pending: "pending",
  success: "green",
  neutral: "green",
  skipped: "skipped",
  cancelled: "cancelled",
  stale: "cancelled",
  action_required: "cancelled",
};

export const githubChecks = (client: Client): CheckAdapter => ({
  async checkRows(ref) {
    const [runs, statuses] = await Promise.all([
      client.readAll<CheckRun>(`GET ${repoRoute}/commits/{ref}/check-runs`, { ref, filter: "latest" }),
      client.readAll<Status>(`GET ${repoRoute}/commits/{ref}/status`, { ref }),
    ]);
    return [
      ...runs.filter((run) => !runs.some((other) => replaces(other, run))).map((run) => ofRun(client, run)),
      ...statuses.map(({ context, state, description }) => ({
        name: context,
        state: states[state] ?? (saysCancelled(description ?? "") ? "cancelled" : "red"),
        summary: description ?? "",
      })),
    ];
  },

  isExpected: (name, check) => check === name,
});

/** Two workflows may each have a job of one name, so a result gives way only within its own suite, unless it was cancelled. */
const replaces = (newer: CheckRun, older: CheckRun): boolean =>
  newer.id > older.id &&
  newer.name === older.name &&
  (newer.check_suite?.id === older.check_suite?.id || older.conclusion === "cancelled");

const ofRun = (client: Client, { id, name, status, conclusion, app, output }: CheckRun): CheckRow => ({
  name,
  state: status === "completed" ? (states[conclusion ?? ""] ?? "red") : "pending",
  summary: [output?.title, output?.summary].filter(Boolean).join("\n"),
  // Logs expire, and need a permission.
  log: async () =>
    app?.slug === "github-actions"
      ? client.readOptional<string>(`GET ${repoRoute}/actions/jobs/{job_id}/logs`, { job_id: id })
      : undefined,
});
