import { Outage, Refusal } from "../../errors.ts";
import { issueRoute, type PullAdapter, pullRoute, pullsRoute, type Written } from "../adapter.ts";
import type { Client } from "../client.ts";
import { hasStatus } from "../connection.ts";
import type { PullRequest } from "../forge.ts";
import { graphql } from "./graphql.ts";

export type PullRow = {
  number: number;
  node_id: string;
  html_url: string;
  state: "open" | "closed";
  body: string | null;
  draft?: boolean;
  updated_at: string;
  merged_at: string | null;
  mergeable?: boolean | null;
  mergeable_state?: string;
  head: { sha: string };
  base: { ref: string };
};
type Review = Written & { id: number; state: string };
type LineComment = Written & { id: number; path: string; line?: number | null; pull_request_review_id?: number | null };

export const readPull = (client: Client, pull_number: number): Promise<PullRow> =>
  client.read(`GET ${pullRoute}`, { pull_number });

export const githubPulls = (
  client: Client,
): Pick<PullAdapter, "pull" | "openPull" | "markPullReady" | "remarkRows"> => ({
  async pull(number) {
    const row = await readPull(client, number);
    return toPull(row, row.merged_at ? await mergeCommit(client, number) : null);
  },

  async openPull(pull) {
    const { head, base } = pull;
    const query = { head: `${client.repo.owner}:${head}`, base, state: "open" };
    const [found] = await client.readAll<PullRow>(`GET ${pullsRoute}`, query);
    const what = `open a pull request from ${head} to ${base}`;
    const open = (draft: boolean): Promise<PullRow | undefined> =>
      client.write({ what, route: `POST ${pullsRoute}`, params: { ...pull, draft } });
    const row =
      found ??
      (await open(pull.draft).catch((error: unknown) => {
        // Some plans have no drafts.
        if (hasStatus(error, 422) && /draft/i.test(error.said)) return open(false);
        throw error;
      }));
    return row && toPull(row, null);
  },

  async markPullReady(pull_number, body) {
    const row = await readPull(client, pull_number);
    if (row.state !== "open") return;
    if (row.body !== body) {
      const what = `fill in pull request #${pull_number}`;
      await client.write({ what, route: `PATCH ${pullRoute}`, params: { pull_number, body } });
    }
    if (!row.draft) return;
    const { problem } = await graphql(client, {
      what: `mark pull request #${pull_number} ready`,
      query: "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { id } } }",
      variables: { id: row.node_id },
    });
    if (problem) throw new Refusal(`pull request #${pull_number} could not be marked ready: ${problem}`);
  },

  async remarkRows(pull_number) {
    const [reviews, comments] = await Promise.all([
      client.readAll<Review>(`GET ${pullRoute}/reviews`, { pull_number }),
      client.readAll<LineComment>(`GET ${pullRoute}/comments`, { pull_number }),
    ]);
    const unsent = new Set(reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id));
    return [
      ...reviews
        .filter(({ state }) => state === "COMMENTED" || state === "CHANGES_REQUESTED")
        .map(({ id, user, body }) => ({ id: `review ${id}`, user, body })),
      ...comments
        .filter((comment) => !unsent.has(comment.pull_request_review_id ?? 0))
        .map(({ id, user, body, path, line }) => ({
          id: `comment ${id}`,
          user,
          body,
          place: line ? `${path}:${line}` : path,
        })),
    ];
  },
});

const toPull = (row: PullRow, merge: string | null): PullRequest => ({
  number: row.number,
  url: row.html_url,
  open: row.state === "open",
  merge,
  head: row.head.sha,
  base: row.base.ref,
  settled: row.mergeable !== null,
});

/** A pull request does not name the commit that its merge made, but its event does. */
async function mergeCommit(client: Client, issue_number: number): Promise<string> {
  const route = `GET ${issueRoute}/events`;
  const events = await client.readAll<{ event: string; commit_id: string | null }>(route, { issue_number });
  const sha = events.find(({ event }) => event === "merged")?.commit_id;
  if (!sha) throw new Outage(`GitHub has yet to say which commit merged #${issue_number}`);
  return sha;
}
