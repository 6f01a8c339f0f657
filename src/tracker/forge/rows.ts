import type { Issue } from "../../core/issue.ts";
import { prerequisitesIn } from "../../core/issues/issue-lines.ts";
import { linesOf } from "../../core/issues/lines.ts";
import { stateLabels } from "../../core/issues/write-back.ts";
import { type Forge, type ForgeIssue, hasLabel } from "../../forge/forge.ts";
import type { Profile } from "../../profile/schema.ts";

/** The profile's settings that say which issues to take. */
export type Filter = Profile["tracker"];

/** An issue by an allowed user. */
export type Trusted = ForgeIssue & Required<Pick<ForgeIssue, "text">>;

export const isTrusted = (row: ForgeIssue | undefined): row is Trusted => row?.text !== undefined;

export const isStateLabel = (label: string): boolean => Object.values<string>(stateLabels).includes(label);

/** Whether the profile's filter takes an issue, open or not. */
const matches = ({ label, milestone, skip_labels }: Filter, row: ForgeIssue): boolean =>
  !row.isPull &&
  (label === "" || hasLabel(row, label)) &&
  (milestone === undefined || row.milestone === milestone) &&
  !skip_labels.some((skipped) => hasLabel(row, skipped));

export const openRows = async (forge: Forge, filter: Filter): Promise<ForgeIssue[]> =>
  (await forge.openIssues(filter.label)).filter((row) => matches(filter, row));

/** Reads one issue, which is up to date even when lists lag. Undefined if it is deleted or fails the filter. */
export async function readRow(forge: Forge, filter: Filter, id: string): Promise<ForgeIssue | undefined> {
  const row = await forge.issue(Number(id));
  return row && matches(filter, row) ? row : undefined;
}

/** The number of the stranger's issue that this one was rewritten from. */
export const originalOf = ({ text }: Trusted): string | undefined => text.key?.match(/^from-(\d+)$/)?.[1];

export async function toIssue(row: Trusted): Promise<Issue> {
  const { title, body } = row.text;
  const isOurs = (repo: string): boolean => row.url.toLowerCase().includes(`/${repo}/issues/`);
  const written = prerequisitesIn(linesOf(body)).flatMap(({ id, repo }) => (repo && isOurs(repo) ? id : []));
  return {
    id: String(row.number),
    title,
    body,
    open: row.open,
    labels: row.labels.filter((label) => !isStateLabel(label)),
    milestone: row.milestone,
    after: [...(await row.blockers()).map(String), ...written],
    files: [],
  };
}
