import picomatch from "picomatch";
import { type CheckAdapter, repoRoute } from "../adapter.ts";
import { saysCancelled } from "../checks.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";
import type { Check } from "../forge.ts";

type Status = { context: string; status: string; description: string; target_url: string };
type Job = { id: number; name: string; conclusion?: string };

/** Any other is red. */
const states: Record<string, Check["state"]> = {
  pending: "pending",
  success: "green",
  warning: "green",
  skipped: "skipped",
};

/** Gitea Actions calls a check "<workflow> / <job> (<event>)". */
const withoutEvent = (name: string): string => name.replace(/ \((push|pull_request\w*)\)$/, "");

export const giteaChecks = (client: Client): CheckAdapter => ({
  async checkRows(ref) {
    const statuses = await client.readAll<Status>(`GET ${repoRoute}/commits/{ref}/status`, { ref }).catch(absent([]));
    return statuses.map(({ context, status, description, target_url }) => ({
      name: context,
      state: states[status] ?? (saysCancelled(description) ? "cancelled" : "red"),
      summary: [description, target_url].filter(Boolean).join("\n"),
      log: async () => (target_url.includes("/actions/runs/") ? jobLog(client, ref, context) : undefined),
    }));
  },

  isExpected: (name, check, required) =>
    required ? matchesPattern(name, check) : withoutEvent(name) === withoutEvent(check),
});

/** A required check is a glob, in which a slash or a round bracket is a character like any other. */
function matchesPattern(pattern: string, name: string): boolean {
  const plain = (text: string): string => text.replaceAll(/[/()|+]/g, (mark) => `%${mark.charCodeAt(0)}`);
  return pattern === name || (pattern !== "" && picomatch.isMatch(plain(name), plain(pattern), { dot: true }));
}

/** Gitea lists runs only to the repository's owner, and Forgejo and older versions not in this way. */
async function jobLog(client: Client, head_sha: string, check: string): Promise<string | undefined> {
  const actions = `GET ${repoRoute}/actions`;
  const found = await client.readOptional<{ workflow_runs?: { id: number }[] }>(`${actions}/runs`, { head_sha });
  for (const { id: run } of found?.workflow_runs ?? []) {
    const listed = await client.readOptional<{ jobs?: Job[] }>(`${actions}/runs/{run}/jobs`, { run, limit: 50 });
    const job = listed?.jobs?.find(
      ({ name, conclusion }) => conclusion === "failure" && withoutEvent(check).endsWith(` / ${name}`),
    );
    if (job) return client.readOptional<string>(`${actions}/jobs/{job}/logs`, { job: job.id });
  }
  return undefined;
}
