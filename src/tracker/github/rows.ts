import type { Issue } from "../../core/issue.ts";
import { prerequisitesIn } from "../../core/issues/issue-lines.ts";
import { linesOf } from "../../core/issues/lines.ts";
import { stateLabels } from "../../core/issues/write-back.ts";
import type { Profile } from "../../profile/schema.ts";
import { type GitHub, issueRoute } from "./api.ts";
import { absent } from "./client.ts";

/** The profile's settings that say which issues to take. */
export type Filter = Profile["tracker"];

/** An issue as GitHub gives it, whoever wrote it. */
export type Row = {
  number: number;
  title: string;
  body?: string | null;
  state: string;
  html_url: string;
  user: { login: string } | null;
  labels: (string | { name: string })[];
  milestone?: { title: string } | null;
  pull_request?: unknown;
  repository_url?: string;
  sub_issues_summary?: { total: number; completed: number };
  issue_dependencies_summary?: { total_blocked_by: number };
};

declare const vetted: unique symbol;
/** A row whose author is allowed. Only `trusted` makes one, and only one of these can become an `Issue`. */
export type Trusted = Row & { [vetted]: true };

export const trusted = async (github: GitHub, row: Row): Promise<Trusted | undefined> =>
  (await github.isAllowed(row.user?.login)) ? (row as Trusted) : undefined;

export const labelsOf = ({ labels }: Row): string[] =>
  labels.map((label) => (typeof label === "string" ? label : label.name));

export const hasLabel = (row: Row, name: string): boolean =>
  labelsOf(row).some((label) => label.toLowerCase() === name.toLowerCase());

export const isStateLabel = (label: string): boolean => Object.values<string>(stateLabels).includes(label);

/** Whether the profile's filter takes an issue, open or not. */
export const matches = ({ label, milestone, skip_labels }: Filter, row: Row): boolean =>
  !row.pull_request &&
  (label === "" || hasLabel(row, label)) &&
  (milestone === undefined || row.milestone?.title === milestone) &&
  !skip_labels.some((skipped) => hasLabel(row, skipped));

/** Reads one issue, which is up to date even when lists lag. Undefined if it is deleted or fails the filter. */
export async function readRow(github: GitHub, filter: Filter, id: string | number): Promise<Row | undefined> {
  const row = await github.read<Row>(`GET ${issueRoute}`, { issue_number: Number(id) }).catch(absent(undefined));
  // A transferred issue answers from its new home, under another number.
  return row?.number === Number(id) && matches(filter, row) ? row : undefined;
}

/** The number of the stranger's issue that this one was rewritten from. */
export const originalOf = ({ body }: Trusted): string | undefined => body?.match(/<!-- pipeline:from-(\d+) -->/)?.[1];

export async function toIssue(github: GitHub, row: Trusted): Promise<Issue> {
  const route = `GET ${issueRoute}/dependencies/blocked_by`;
  const blockers = row.issue_dependencies_summary?.total_blocked_by
    ? await github.readAll<Row>(route, { issue_number: row.number }).catch(absent([]))
    : [];
  const linked = blockers
    .filter((other) => other.repository_url === row.repository_url)
    .map(({ number }) => String(number));
  const isOurs = (repo: string): boolean => row.html_url.toLowerCase().includes(`/${repo}/issues/`);
  const written = prerequisitesIn(linesOf(row.body ?? "")).flatMap(({ id, repo }) => (repo && isOurs(repo) ? id : []));
  return {
    id: String(row.number),
    title: row.title,
    body: (row.body ?? "").replaceAll(/^<!-- pipeline:.* -->\s*$/gm, "").trim(),
    open: row.state === "open",
    labels: labelsOf(row).filter((label) => !isStateLabel(label)),
    milestone: row.milestone?.title ?? null,
    after: [...linked, ...written],
    files: [],
  };
}
