import { type PullAdapter, pullRoute, pullsRoute, type RemarkRow, type Written } from "../adapter.ts";
import type { Client } from "../client.ts";
import type { PullRequest } from "../forge.ts";

type Side = { ref: string; sha: string; repo_id: number };
type PullRow = {
  number: number;
  html_url: string;
  state: "open" | "closed";
  title: string;
  body: string;
  mergeable: boolean;
  merged: boolean;
  merge_commit_sha: string | null;
  head: Side;
  base: Side;
};
/** `official` is whether it counts for branch protection. */
export type Review = Written & {
  id: number;
  state: string;
  official: boolean;
  dismissed: boolean;
  comments_count: number;
};
type LineComment = Written & { id: number; path: string; position: number };

/** A draft is a pull request whose title starts like this. */
const draftPrefix = /^(?:(?:WIP:|\[WIP\])\s*)+/i;
const longestTitle = 250;

export const readPull = (client: Client, pull_number: number): Promise<PullRow> =>
  client.read(`GET ${pullRoute}`, { pull_number });

export const readReviews = (client: Client, pull_number: number): Promise<Review[]> =>
  client.readAll(`GET ${pullRoute}/reviews`, { pull_number });

export const giteaPulls = (
  client: Client,
): Pick<PullAdapter, "pull" | "openPull" | "markPullReady" | "remarkRows"> => ({
  pull: async (number) => toPull(await readPull(client, number)),

  async openPull({ head, base, title, body, draft }) {
    const open = await client.readAll<PullRow>(`GET ${pullsRoute}`, { state: "open" });
    // Anybody's fork can have a branch of the same name.
    const found = open.find(
      (row) => row.head.ref === head && row.base.ref === base && row.head.repo_id === row.base.repo_id,
    );
    const shown = `${draft ? "WIP: " : ""}${readyTitle(title)}`.slice(0, longestTitle).toWellFormed();
    const row =
      found ??
      (await client.write<PullRow>({
        what: `open a pull request from ${head} to ${base}`,
        route: `POST ${pullsRoute}`,
        params: { head, base, title: shown, body },
      }));
    return row && toPull(row);
  },

  async markPullReady(pull_number, body) {
    const row = await readPull(client, pull_number);
    const title = readyTitle(row.title);
    if (row.state !== "open" || (row.body === body && row.title === title)) return;
    const what = `fill in pull request #${pull_number}`;
    await client.write({ what, route: `PATCH ${pullRoute}`, params: { pull_number, title, body } });
  },

  async remarkRows(pull_number) {
    const rows: RemarkRow[] = [];
    for (const { id, state, user, body, comments_count } of await readReviews(client, pull_number)) {
      if (state === "COMMENT" || state === "REQUEST_CHANGES") rows.push({ id: `review ${id}`, user, body });
      if (state === "PENDING" || comments_count === 0) continue;
      const route = `GET ${pullRoute}/reviews/{id}/comments`;
      for (const comment of await client.readAll<LineComment>(route, { pull_number, id })) {
        const place = comment.position ? `${comment.path}:${comment.position}` : comment.path;
        rows.push({ id: `comment ${comment.id}`, user: comment.user, body: comment.body, place });
      }
    }
    return rows;
  },
});

const readyTitle = (title: string): string => title.replace(draftPrefix, "") || "Untitled";

const toPull = (row: PullRow): PullRequest => ({
  number: row.number,
  url: row.html_url,
  open: row.state === "open",
  merge: row.merged ? row.merge_commit_sha : null,
  head: row.head.sha,
  base: row.base.ref,
  // It is false too while Gitea works it out.
  settled: row.mergeable,
});
