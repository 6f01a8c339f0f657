import type { Params } from "./connection.ts";
import type { Check, Forge, Needs, NewIssue } from "./forge.ts";

/** Something that anybody may have written. Only `filter.ts` reads its text. */
export type Written = { body?: string | null; user: { login: string } | null };

/** The fields that an issue has on every forge. */
export type IssueRow = Written & {
  number: number;
  title: string;
  state: string;
  html_url: string;
  labels: (string | { name: string })[] | null;
  milestone?: { title: string } | null;
  pull_request?: unknown;
  sub_issues_summary?: { total: number; completed: number };
};

export type RemarkRow = Written & { id: string; place?: string };

/** `log` gives nothing if the forge has none, or keeps it from this token. */
export type CheckRow = Check & { summary: string; log?(): Promise<string | undefined> };

/** What differs from one forge to the next. `open.ts` makes a `Forge` of it. */
export type Adapter = IssueAdapter & PullAdapter & CheckAdapter & BranchAdapter & { probes: Probe[] };

export type BranchAdapter = Pick<Forge, "branch" | "upToDateRule" | "landingRules">;

/**
 * A request that is answered 403 without a permission. No forge lists a token's permissions, so a write is tried with
 * values that can never be accepted. `params` is given the default branch.
 */
export type Probe = { permission: string; need: keyof Needs; route: string; params(branch: string): Params };

export type IssueAdapter = Pick<Forge, "closeIssue" | "addLabel" | "removeLabel" | "milestones" | "addMilestone"> & {
  canWrite(login: string): Promise<boolean>;
  /** It may give issues that lack the label too. */
  issueRows(label: string): Promise<IssueRow[]>;
  fileRow(issue: NewIssue): Promise<IssueRow | undefined>;
  blockers(row: IssueRow): Promise<number[]>;
};

export type PullAdapter = Pick<Forge, "pull" | "openPull" | "markPullReady" | "obstacle" | "isQueued" | "merge"> & {
  /** The reviews that comment or ask for changes, and the line comments that have been sent. */
  remarkRows(number: number): Promise<RemarkRow[]>;
};

export type CheckAdapter = {
  checkRows(sha: string): Promise<CheckRow[]>;
  /** Whether a check is the one that one of the expected names stands for. */
  isExpected(name: string, check: string, required: boolean): boolean;
};

export const repoRoute = "/repos/{owner}/{repo}";
export const issuesRoute = `${repoRoute}/issues`;
export const issueRoute = `${issuesRoute}/{issue_number}`;
export const milestonesRoute = `${repoRoute}/milestones`;
export const pullsRoute = `${repoRoute}/pulls`;
export const pullRoute = `${pullsRoute}/{pull_number}`;
export const branchRoute = `${repoRoute}/branches/{branch}`;
