import { type IssueAdapter, type IssueRow, issueRoute, issuesRoute, milestonesRoute, repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";
import type { Milestone } from "../forge.ts";

type Row = IssueRow & { repository_url?: string; issue_dependencies_summary?: { total_blocked_by: number } };

/** In this order a new issue changes only the last page, so the others stay cached. */
const openOldestFirst = { state: "open", sort: "created", direction: "asc" };

export const githubIssues = (client: Client): IssueAdapter => ({
  async canWrite(username) {
    const route = `GET ${repoRoute}/collaborators/{username}/permission`;
    const found = await client.read<{ permission: string }>(route, { username }).catch(absent(undefined));
    return ["admin", "maintain", "write"].includes(found?.permission ?? "none");
  },

  issueRows(label) {
    // GitHub would take a comma for two labels.
    const labels = label && !label.includes(",") ? { labels: label } : {};
    return client.readAll(`GET ${issuesRoute}`, { ...labels, ...openOldestFirst });
  },

  async blockers({ number, repository_url, issue_dependencies_summary: summary }: Row) {
    if (!summary?.total_blocked_by) return [];
    const route = `GET ${issueRoute}/dependencies/blocked_by`;
    const rows = await client.readAll<Row>(route, { issue_number: number }).catch(absent([]));
    return rows.filter((other) => other.repository_url === repository_url).map((other) => other.number);
  },

  fileRow: ({ milestone, ...issue }) =>
    client.write({
      what: `file "${issue.title}"`,
      route: `POST ${issuesRoute}`,
      params: { ...issue, ...(milestone && { milestone: milestone.number }) },
    }),

  async closeIssue(issue_number) {
    const params = { issue_number, state: "closed", state_reason: "completed" };
    await client.write({ what: `close #${issue_number}`, route: `PATCH ${issueRoute}`, params });
  },

  async addLabel(issue_number, name) {
    const params = { issue_number, labels: [name] };
    await client.write({ what: `label #${issue_number} ${name}`, route: `POST ${issueRoute}/labels`, params });
  },

  async removeLabel(issue_number, name) {
    const what = `take the label ${name} off #${issue_number}`;
    await client
      .write({ what, route: `DELETE ${issueRoute}/labels/{name}`, params: { issue_number, name } })
      .catch(absent(null));
  },

  milestones: (state) => client.readAll<Milestone>(`GET ${milestonesRoute}`, { state }).catch(absent([])),

  addMilestone: (title) =>
    client.write({ what: `make the milestone "${title}"`, route: `POST ${milestonesRoute}`, params: { title } }),
});
