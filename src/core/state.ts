import type { Effect, Failure, Notification, OpenEffect, Results } from "./effects.ts";
import type { Entry } from "./entry.ts";
import type { Branches, Events } from "./events.ts";
import type { LostCommit } from "./evidence.ts";
import type { Item } from "./item.ts";
import type { Trigger } from "./timers/triggers.ts";
import type { Spent } from "./usage.ts";
import type { Assignment, Message, Worker } from "./worker.ts";

/**
 * Everything the pipeline knows: the replay of its journal. Times are in milliseconds since the epoch.
 * A feature adds its own fields by declaration merging.
 */
export interface State extends CoreState {}

export type CoreState = {
  seq: number;
  paused: boolean;
  /** The milestone that goes first. */
  pointed: string | null;
  pausedMilestones: string[];
  /** Open issues that items depend on, and that are not the pipeline's to take. */
  outside: string[];
  items: Record<string, Item>;
  assignments: Record<string, Assignment>;
  workers: Record<string, Worker>;
  messages: Record<string, Message>;
  queue: Record<string, Entry>;
  /** The sources of entries that a person has answered, which are not raised again. */
  answered: Record<string, true>;
  /** The issues that a revert is opening again, with its id. They are not queued when that is seen. */
  reverted?: Record<string, string>;
  /** `lands` lists the items that an effect is putting on the base. */
  effects: Record<string, OpenEffect & { lands?: string[] }>;
  /** Effects of no item that have failed and will be tried again, by `failureKey`. */
  failures: Record<string, Failure>;
  /** Background tasks that are failing, by name. */
  problems: Record<string, { error: string; since: number }>;
  /** The item whose turn it is, of those that a feature lands one at a time. */
  landing: string | null;
  /** The commit that the pipeline last put on the base. */
  pushed: string | null;
  branches: Branches | null;
  /** Lost commits for which issues are being filed, and the step at which those start. */
  landingAgain?: { step: string; commits: LostCommit[] };
  /** Spend by local day, then by role and model. */
  days: Record<string, Record<string, Spent>>;
  /** Tokens of about the last hour, by the minute. */
  tokens: { at: number; count: number }[];
  /** A cap that a person set for one day. */
  raisedCap: { day: string; usd: number } | null;
  /** Models on which nothing starts for a while. */
  resting: Record<string, { until: number; reason: string }>;
  /** By model. */
  outages: Record<string, ModelOutage>;
  /** The latest times at which the machine slept or its clock was set. */
  jumps: Events["clock.jumped"][];
  timers: Timer[];
  /** Whether an item has been worked on since work last ran out. */
  worked: boolean;
  train: {
    round: Round | null;
    last: (Events["gate.red"] & { at: number }) | null;
    /** The event at which it last found the base red. */
    redBaseAt: number;
    /** How long the latest whole runs took. */
    durations: number[];
  };
  /** What `notify.command` is still to be told. Null while the profile has none. */
  notifications: Notification[] | null;
  /** By issue. */
  writtenBack: Record<string, WrittenBack>;
  /** Why the tracker cannot be read just now. */
  stale: { error: string; passing: boolean; since: number } | null;
  /** The last number given to a queue entry (`q`) and to each role's workers. */
  numbers: Record<string, number>;
  archive: ArchiveSummary;
};

export const emptyCoreState = (): CoreState => ({
  seq: 0,
  paused: false,
  pointed: null,
  pausedMilestones: [],
  outside: [],
  items: {},
  assignments: {},
  workers: {},
  messages: {},
  queue: {},
  answered: {},
  effects: {},
  failures: {},
  problems: {},
  landing: null,
  pushed: null,
  branches: null,
  days: {},
  tokens: [],
  raisedCap: null,
  resting: {},
  outages: {},
  jumps: [],
  timers: [],
  worked: false,
  train: { round: null, last: null, redBaseAt: 0, durations: [] },
  notifications: null,
  writtenBack: {},
  stale: null,
  numbers: {},
  archive: { mark: null, highest: 0, milestones: [], shadow: { compared: 0, agreed: 0 }, answers: [] },
});

/** What the rules and `status` need to know of the items that have left the state. */
export type ArchiveSummary = {
  /** Names the last event that changed the archive. */
  mark: string | null;
  /** The highest number of an archived item. */
  highest: number;
  milestones: { name: string; closed: number; landed: number; usd: number }[];
  shadow: { compared: number; agreed: number };
  /** The latest answers that a person gave on them. */
  answers: { id: string; question: string; answer: string }[];
};

/** The last write to an issue, and the keys of all its comments. It is not `written` if the issue was left alone. */
export type WrittenBack = { label: string | null; keys: string[]; upTo: number; written: boolean; failing: boolean };

/** `retryAfter` is the time that the provider asked us to wait for, or 0. Once it `isLong`, work goes to other models. */
export type ModelOutage = Record<"since" | "lastAt" | "failures" | "nextAt" | "retryAfter", number> & {
  error: string;
  isLong: boolean;
};

/** When something is next to run. `when` is its event, or the cron line that `dueAt` was worked out from. */
export type Timer = {
  name: string;
  when: string;
  dueAt: number | null;
  /** What has asked for a run that has not started yet. */
  asked: Trigger | "person" | null;
  last: { startedAt: number; endedAt: number; failure: string | null; log: string | null } | null;
};

/** Lasts until each item has landed or left. A train on a schedule takes those that had boarded by the event `began`. */
export type Round = {
  began: number;
  since: number;
  atOnce?: true;
  /** The commits that are on their way, each on the one before. Several of them may be being checked. */
  chain: Chain | null;
  /** The runs on those commits and their base. `sought` says what one in a search for a culprit looked for. */
  runs: (Results["gate"] & { sought?: string; ms: number })[];
  /** Items that conflict with the chain, and wait until it has changed. */
  leftBehind: string[];
  /** How often a green chain could not be pushed. */
  races: number;
  /** Why it cannot go on. */
  error: string | null;
  /** What has been red in it. */
  red: string | null;
};

/** Items' changes, each as one commit on the one before. `joined` is the event at which the item boarded. */
export type Chain = Effect<"push-chain">["chain"];
