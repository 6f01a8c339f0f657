import type { Failure, Results } from "./effects.ts";
import { type CheckRun, codeHead, type Tree, type Verdict } from "./evidence.ts";
import type { Issue, IssueText, Note } from "./issue.ts";
import type { Declared } from "./issues/issue-lines.ts";
import type { Status } from "./items/transitions.ts";
import type { Spent } from "./usage.ts";
import type { Answer, Ending } from "./worker.ts";

/** An issue in progress. A feature adds its own fields by declaration merging. */
export interface Item {
  id: string;
  /**
   * A `merge` of the default branch into the base has no issue on the tracker, no coder and no review. One that is
   * `replaced` is what is left of an item whose number a different issue took.
   */
  origin: "issue" | "merge" | "revert" | "replaced";
  /** The item and the commit that a revert undoes. Like a merge, it has no issue, coder or review. */
  reverts?: { item: string; sha: string };
  issue: Issue;
  declared: Declared;
  /** What its issue asks for now, if that was changed by a note and not by an edit. */
  amended?: string;
  /** The text that its work answers, from when it starts. */
  workedFrom?: IssueText;
  /** The text before an edit, until a coder has dealt with that. */
  editedFrom?: IssueText;
  status: Status;
  /** Null until the item starts. */
  step: string | null;
  filedAt: number;
  /** A person asked for it to go first. */
  picked: boolean;
  /** Where several supervisors share the issues: whether it is reserved for this one, or was taken over by another. */
  ownership?: "reserved" | "taken-over";
  /** No other writer may start on its files: from when a writer takes it, until it closes or waits for a person. */
  holdsFiles: boolean;
  /** When it came to this step, or closed. */
  since: number;
  stepRun: StepRun;
  note: Note | null;
  /** Why it stopped, or how it closed. */
  reason: string | null;
  /** Retries used, by counter. */
  retries: Record<string, number>;
  /** Identifies the red check that last sent it back, if one did. */
  lastRed?: string;
  /** Its first attempt did not land: it was sent back or escalated. */
  reworked?: true;
  /** The models that have written for it, the latest last. */
  writers: string[];
  /** The models that it has left for a stronger one. A retry does not go back to them. */
  escalatedFrom: string[];
  /** An assistant has retried it since a person last did. */
  retriedByAssistant?: boolean;
  tree: Tree | null;
  /** The folder of its clone. */
  treeName: string;
  /** The commit that its branch on the remote was last known to hold. */
  published: string | null;
  /** Set only where the profile has a small tier. `named` is set, to none, as soon as the scout starts its one try. */
  located?: Results["locate"] & { named?: string[] };
  /** The ids of the outside feedback that its notes have passed on so far. */
  passedOn: string[];
  /** By commit. */
  checks: Record<string, CheckRun>;
  verdicts: Verdict[];
  /** How many of its first verdicts no longer count, since they came before a change that no review asked for. */
  voided: number;
  /** The issues that it was split into. */
  children: string[];
  /** The step after which a person wants it held, and whether that step is over. */
  through: { step: string; passed: boolean } | null;
  /** What people have approved, each as an entry's `grants`. */
  approved: string[];
  /** What steps have written, by their `output`. */
  outputs: Record<string, unknown>;
  answers: ({ question: string } & Answer)[];
  done: Done | null;
  /** The patch that a person's edit made, and the key of the issue's text if the patch under it had passed review. */
  ownEdit?: { patch: string; reviewedFor: string | null };
  /** The item that undid its commit. */
  revertedBy?: string;
  landed: Landing | null;
  /** The patch of a lost commit that it lands again. */
  landedBefore?: string;
  /** By worker. */
  spend: Record<string, Spent>;
  /** What counts against the worker cap, by task and model. Only a person's retry, or a conflict, starts it afresh. */
  used: Record<string, { usd: number; unpriced: number }>;
  /** Models that kept failing on it, with how. */
  gaveUp: Record<string, string>;
  overBudget: string | null;
}

/** What its coder handed in. `subject` and `summary` are the commit's message, which a person may have reworded. */
type Done = {
  subject?: string;
  summary: string;
  byPerson?: true;
  residue: string | null;
  model: string;
  worker: string;
};

export type Landing = {
  sha: string;
  at: number;
  /** The item's own commit, if that landed under another name. */
  head?: string;
  /** Where it landed, if not on the base. */
  place?: string;
};

/** What has happened since the item came to its step. Any move starts a new one. */
export type StepRun = {
  id: number;
  results: Partial<Results>;
  /** How its assignments ended, by task. */
  endings: Record<string, Ending>;
  failure: Failure | null;
  /** Why it looks stuck. */
  flag: string | null;
  handovers: number;
  /** What a worker that takes over is told, by task. */
  handedOver: Record<string, string>;
  /** The event at which it boarded the train, and the commit that it had then. */
  joined?: { seq: number; head: string };
};

export const hasIssue = ({ origin }: Item): boolean => origin === "issue";

/** Whether its very patch has landed once, and so has been through the guards and a review. */
export const hasLandedBefore = ({ landedBefore, tree }: Item): boolean =>
  landedBefore !== undefined && landedBefore === tree?.change?.patch;

/** The commit of the item's tree that landed, which differs from its head if it has changed since. */
export function landedHead({ landed, tree }: Item): string | undefined {
  const sha = landed?.head ?? landed?.sha;
  return sha && sha === codeHead(tree) ? tree?.change?.head : sha;
}
