/** A forge's issue or pull request. A stranger's has no `text`, so nothing can pass it on. */
export type ForgeIssue = {
  number: number;
  url: string;
  /** Null for a deleted account. */
  author: string | null;
  open: boolean;
  isPull: boolean;
  labels: string[];
  milestone: string | null;
  /** Its sub-issues, where the forge has those. */
  children?: { total: number; completed: number };
  /** `key` is that of our marker, if we filed it. */
  text?: { title: string; body: string; key?: string };
  /** Reads the numbers of this repository's issues that it is linked to as blocked by. */
  blockers(): Promise<number[]>;
};

export type NewIssue = { title: string; body: string; labels: string[]; milestone?: Milestone };

/** An allowed user's own words. `key` is that of our marker, if we wrote it. */
export type Comment = { author: string; text: string; key?: string };

/** What an allowed user asks for in a review, or on a line of its diff. `place` is a path, perhaps with a line. */
export type ReviewRemark = { id: string; author: string; place?: string; text: string };

export type Milestone = { number: number; title: string; open_issues: number; closed_issues: number };

/** A pull request, without the text that people can edit. */
export type PullRequest = {
  number: number;
  url: string;
  open: boolean;
  /** The commit that its merge made. */
  merge: string | null;
  head: string;
  base: string;
  /** Whether the forge has worked out if it can be merged. */
  settled: boolean;
};

/** `head` and `base` are branches of the repository. */
export type NewPull = { head: string; base: string; title: string; body: string; draft: boolean };

/** What branch protection still wants, beside checks: a person's approval, or something that it does not name. */
export type Obstacle = "approval" | "rule";

export type MergeRequest = { sha: string; message: string; asAdmin: boolean };
export type MergeOutcome =
  | { kind: "merged"; sha: string }
  | { kind: "queued" }
  /** `obstacle` names what it waits for. */
  | { kind: "waits" }
  /** The head or the base has just moved, or the forge is not ready. */
  | { kind: "try-again"; said: string }
  | { kind: "refused"; said: string };

/** The latest result of one check on one commit. A cancelled or skipped one says nothing about the code. */
export type Check = { name: string; state: "pending" | "green" | "red" | "cancelled" | "skipped" };

/** The checks that a branch's protection requires or, if it requires none, those that ran on its head of late. */
export type ExpectedChecks = { names: string[]; required: boolean };

/** `requiredChecks` may be patterns, which `missingChecks` understands. */
export type Branch = { head: string; protected: boolean; requiredChecks: string[] };

/** What a branch and its repository ask of whatever lands there, as far as the token can see. */
export type LandingRules = {
  takesPush: boolean;
  /** The best way to merge a pull request, if any is allowed. */
  mergeMethod?: string;
  mergeQueue: boolean;
  wantsSignatures: boolean;
  /** Whether the forge has a key with which to sign the commit that a merge makes. */
  signsMerges: boolean;
};

export type Repository = {
  default_branch: string;
  archived?: boolean;
  has_issues?: boolean;
  permissions?: { push?: boolean };
};

/** What the profile will do beside reading issues. */
export type Needs = { writes: boolean; pulls: boolean; ci: boolean };

/**
 * One repository on a forge. No stranger's text comes out of it. A call throws an Outage if trying again should help,
 * and otherwise a Refusal. In a dry run a write is only printed, and gives undefined.
 */
export type Forge = {
  /** As messages call it, such as "GitHub". */
  name: string;
  /** The token's account. */
  me(): Promise<string>;
  repository(): Promise<Repository>;
  /** What the token lacks, in the words of the forge's own settings. Asking changes nothing. */
  lackedPermissions(needs: Needs): Promise<string[]>;
  /** Whether someone's words may reach a prompt. */
  isAllowed(login: string | null | undefined): Promise<boolean>;

  /** The open issues and pull requests, oldest first: those with a label, or with `""` all. It may lag. */
  openIssues(label: string): Promise<ForgeIssue[]>;
  /** Up to date even when lists lag. Undefined if it is deleted or transferred. */
  issue(number: number): Promise<ForgeIssue | undefined>;
  /** Labels that the repository lacks are made. */
  fileIssue(issue: NewIssue): Promise<ForgeIssue | undefined>;
  closeIssue(number: number): Promise<void>;
  reopenIssue(number: number): Promise<void>;
  addLabel(number: number, name: string): Promise<void>;
  removeLabel(number: number, name: string): Promise<void>;
  comments(number: number): Promise<Comment[]>;
  /** Comments at most once for each key. Mentions and closing keywords in the text are disabled. */
  comment(number: number, key: string, text: string): Promise<void>;

  milestones(state: "open" | "all"): Promise<Milestone[]>;
  addMilestone(title: string): Promise<Milestone | undefined>;
  closeMilestone(number: number): Promise<void>;

  pull(number: number): Promise<PullRequest>;
  /** Finds the open pull request between two branches, or opens it. Where there are no drafts, it is an ordinary one. */
  openPull(pull: NewPull): Promise<PullRequest | undefined>;
  /** Sets the body of an open pull request, and marks a draft ready. */
  markPullReady(number: number, body: string): Promise<void>;
  reviewRemarks(number: number): Promise<ReviewRemark[]>;
  /** Ask only once its checks have passed, since a forge may not tell a missing check from another obstacle. */
  obstacle(number: number): Promise<Obstacle | undefined>;
  /** Whether the forge's merge queue has it, or has just merged it. */
  isQueued(number: number): Promise<boolean>;
  /** Merges, if the head is still `sha`, by a method that the repository allows: a squash if it can. */
  merge(number: number, request: MergeRequest): Promise<MergeOutcome>;

  /** Undefined if there is no such branch. */
  branch(name: string): Promise<Branch | undefined>;
  /** Whether the forge refuses to merge what is behind a branch. An admin may be `exempt`. */
  upToDateRule(branch: string): Promise<"enforced" | "exempt" | "none">;

  /** The branch need not exist. */
  landingRules(branch: string): Promise<LandingRules>;
  /** The results on any commit. */
  checks(sha: string): Promise<Check[]>;
  expectedChecks(branch: string, run: { ci_wait: number; ci_optional: string[] }): Promise<ExpectedChecks>;
  /** Those of the expected checks that are not among a commit's. */
  missingChecks(expected: ExpectedChecks, checks: Check[]): string[];
  /** What each red check on a commit has to say: its job's log where the forge gives that, else its summary. */
  failureLogs(sha: string): Promise<string>;
};

export const hasLabel = ({ labels }: ForgeIssue, name: string): boolean =>
  labels.some((label) => label.toLowerCase() === name.toLowerCase());
