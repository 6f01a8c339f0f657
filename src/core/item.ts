import type { Results } from "./effects.ts";
import type { Declared } from "./fleet/issue-lines.ts";
import type { Pull } from "./pull.ts";
import type { Failure } from "./state.ts";
import type { Located } from "./tiers.ts";
import type { Status } from "./transitions.ts";
import type { Spent } from "./usage.ts";
import type { Wiki } from "./wiki.ts";
import type { Ending } from "./worker.ts";

export type Issue = {
  id: string;
  title: string;
  body: string;
  open: boolean;
  labels: string[];
  milestone: string | null;
  after: string[];
  files: string[];
};

/** An issue in progress. */
export type Item = {
  id: string;
  issue: Issue;
  declared: Declared;
  status: Status;
  /** Null until the item starts. */
  step: string | null;
  filedAt: number;
  /** A person asked for it to go first. */
  picked: boolean;
  /** It holds its files: from when a writer takes it, until it closes or waits for a person. */
  holds: boolean;
  /** It has no issue: it only merges the default branch into the base. */
  merges: boolean;
  /** When it came to this step, or closed. */
  since: number;
  stepRun: StepRun;
  /** Why it was sent to this step, for the agent that takes it. */
  note: Note | null;
  /** Why it stopped, or how it closed. */
  reason: string | null;
  /** Retries used, by counter. */
  retries: Record<string, number>;
  tree: Tree | null;
  /** The commit that its branch on the remote was last known to hold. */
  published: string | null;
  /** The commit that took its pages to the wiki. */
  wikiCommit?: string;
  /** Set only where the profile has a small tier. */
  located?: Located;
  claim: Claim | null;
  pull: Pull | null;
  /** The review comments and failures of CI that have gone to a coder. */
  told: string[];
  /** By commit. */
  checks: Record<string, CheckRun>;
  verdicts: Verdict[];
  /** How many of its first verdicts came before a change that no review asked for, and so carry over nothing. */
  voided: number;
  /** The issues that it was split into. */
  children: string[];
  /** The step after which a person wants it held, and whether that is over. */
  through: { step: string; passed: boolean } | null;
  /** What people have approved, each as an entry's `grants`. */
  approved: string[];
  /** What steps have written, by their `output`. */
  outputs: Record<string, unknown>;
  /** One with a `ruling` is the manager's. */
  answers: { question: string; answer: string; ruling?: string }[];
  /** What its spec's step asks for now, if that has changed since it was filed. */
  amended?: string;
  /** The manager has carried it on since a person last did. */
  managed?: boolean;
  done: { summary: string; residue: string | null; model: string; worker: string } | null;
  /** `head` is the item's own commit, if a candidate landed it under another name. */
  landed: { sha: string; at: number; head?: string } | null;
  /** By worker. */
  spend: Record<string, Spent>;
  /** What counts against the worker cap, by seat and model. Only a person's retry, or a conflict, starts it afresh. */
  used: Record<string, { usd: number; unpriced: number }>;
  /** Models that kept failing on it, with how. */
  gaveUp: Record<string, string>;
  overBudget: string | null;
};

/** An issue's claim on the remote, as last seen. */
export type Claim = {
  holder: string | null;
  state: "held" | "released" | "finished";
  expires: number;
  /** It finished, and left its issue open. */
  leftOpen: boolean;
  /** This supervisor holds it. */
  ours: boolean;
  /** It was taken away during the work. */
  lost: boolean;
  seenAt: number;
  /** When it last could not be renewed or ended. */
  failedAt: number | null;
};

/** What has happened since the item came to its step. Any move starts a new stepRun. */
export type StepRun = {
  id: number;
  results: Partial<Results>;
  /** How this stepRun's assignments ended, by seat. */
  endings: Record<string, Ending>;
  failure: Failure | null;
  /** Why it looks stuck. */
  flag: string | null;
  handovers: number;
  /** For a worker that takes over, by seat. */
  handedOver: Record<string, string>;
  /** The event at which it joined the candidate, and the commit that it had then. */
  joined?: { seq: number; head: string };
};

export type Note = {
  kind: "checks" | "review" | "conflict" | "person" | "manager" | "unfinished" | "step" | "ci" | "remarks";
  text: string;
  /** What it adds to the item's `told`. */
  tells?: string[];
};

/** An item's own clone. `work` is the clone's last collected commit, and `base` the commit that it grew from. */
export type Tree = { base: string; work: string; change: Change | null; wiki?: Wiki };

/** The work as one commit on its base. `patch` identifies the diff's bytes, whichever base they sit on. */
export type Change = { head: string; patch: string; files: string[]; added: number; removed: number };

export type CheckResult = {
  name: string;
  result: "green" | "red" | "skipped";
  ms: number;
  log: string | null;
  note: string | null;
};

/** Something in a change that only a person may let through, with the lines that show it. */
export type Hold = { file: string; why: string; lines: string[] };

export type CheckRun = {
  sha: string;
  /** Whether it ran on the commit's very tree, and not with protected files taken from the base. */
  exact: boolean;
  holds: Hold[];
  rungs: CheckResult[];
  failure: string | null;
  /** The base fails its red rung too. */
  baseRed: boolean;
};

export type Verdict = {
  step: string;
  seat: string;
  sha: string;
  patch: string;
  verdict: "READY" | "NOT_READY";
  findings: string[];
  model: string;
  at: number;
};
