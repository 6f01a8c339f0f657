import { LRUCache } from "lru-cache";
import { type IssueAdapter, type IssueRow, issueRoute, issuesRoute, milestonesRoute, repoRoute } from "../adapter.ts";
import { type Client, mostCached } from "../client.ts";
import { absent, hasStatus } from "../connection.ts";
import type { Milestone } from "../forge.ts";
import { type Label, labelId, labelQuery, named } from "./labels.ts";

type Row = IssueRow & { updated_at?: string; repository?: { id: number } };
type MilestoneRow = Omit<Milestone, "number"> & { id: number };

const trustBlockersFor = 600_000;
/** Times are in whole seconds, so an issue that has just changed may change again and keep its time. */
const justChanged = 2000;

export function giteaIssues(client: Client): IssueAdapter {
  /** Each issue's links take a request of their own. Changing them changes the issue's time. */
  const knownBlockers = new LRUCache<string, number[]>({ max: mostCached, ttl: trustBlockersFor });

  return {
    async canWrite(username) {
      try {
        const route = `GET ${repoRoute}/collaborators/{username}/permission`;
        const { permission } = await client.read<{ permission: string }>(route, { username });
        // On a public repository, everybody has "read".
        return ["owner", "admin", "write"].includes(permission);
      } catch (error) {
        if (!hasStatus(error, 403)) return absent(false)(error);
        // Only an admin may ask about others. Anybody may ask who can be assigned, which takes write access or a team.
        const users = await client.read<{ login: string }[]>(`GET ${repoRoute}/assignees`);
        return users.some(({ login }) => login.toLowerCase() === username.toLowerCase());
      }
    },

    issueRows: async (label) =>
      client.readAll(`GET ${issuesRoute}`, { state: "open", ...(await labelQuery(client, label)) }),

    async blockers({ number, updated_at = "", repository }: Row) {
      const key = `${number} ${updated_at}`;
      const known = knownBlockers.get(key);
      if (known) return known;
      const isSettled = Date.now() - Date.parse(updated_at) > justChanged;
      const route = `GET ${issueRoute}/dependencies`;
      const rows = await client.readAll<Row>(route, { issue_number: number }).catch(absent([]));
      const numbers = rows.filter((other) => other.repository?.id === repository?.id).map((other) => other.number);
      if (isSettled) knownBlockers.set(key, numbers);
      return numbers;
    },

    async fileRow({ title, body, labels, milestone }) {
      const ids = await Promise.all(labels.map((name) => labelId(client, name)));
      const params = { title, body, labels: ids, milestone: milestone?.number };
      return client.write({ what: `file "${title}"`, route: `POST ${issuesRoute}`, params });
    },

    async closeIssue(issue_number) {
      const params = { issue_number, state: "closed" };
      await client.write({ what: `close #${issue_number}`, route: `PATCH ${issueRoute}`, params });
    },

    async addLabel(issue_number, name) {
      const params = { issue_number, labels: [await labelId(client, name)] };
      await client.write({ what: `label #${issue_number} ${name}`, route: `POST ${issueRoute}/labels`, params });
    },

    async removeLabel(issue_number, name) {
      const labels = await client.read<Label[] | null>(`GET ${issueRoute}/labels`, { issue_number }).catch(absent([]));
      const what = `take the label ${name} off #${issue_number}`;
      for (const { id } of named(labels ?? [], name))
        await client.write({ what, route: `DELETE ${issueRoute}/labels/{id}`, params: { issue_number, id } });
    },

    milestones: async (state) =>
      (await client.readAll<MilestoneRow>(`GET ${milestonesRoute}`, { state })).map(toMilestone),

    async addMilestone(title) {
      const what = `make the milestone "${title}"`;
      const row = await client.write<MilestoneRow>({ what, route: `POST ${milestonesRoute}`, params: { title } });
      return row && toMilestone(row);
    },
  };
}

const toMilestone = ({ id, title, open_issues, closed_issues }: MilestoneRow): Milestone => ({
  number: id,
  title,
  open_issues,
  closed_issues,
});
