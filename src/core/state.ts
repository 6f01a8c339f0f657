import type { Trigger } from "../profile/schedule.ts";
import type { News } from "./apply/news.ts";
import type { Building } from "./builds.ts";
import type { Candidate } from "./candidate.ts";
import type { Effect } from "./effects.ts";
import type { Entry } from "./entry.ts";
import type { Item } from "./item.ts";
import type { KnownSpec, SpecWork } from "./specs.ts";
import type { Spent } from "./usage.ts";
import type { Assignment, Message, Worker } from "./worker.ts";

/** Everything the pipeline knows: the replay of its journal. Times are in milliseconds since the epoch. */
export type State = Building & {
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
  /** Intents that are not done yet. */
  effects: Record<string, OpenEffect>;
  /** The item that holds the one place at the head of the landing queue. */
  landing: string | null;
  branches: Branches | null;
  /** Spend by local day, then by role and model. */
  days: Record<string, Record<string, Spent>>;
  /** Tokens of about the last hour, by the minute. */
  tokens: { at: number; count: number }[];
  /** Models on which nothing starts for a while. */
  resting: Record<string, { until: number; reason: string }>;
  schedules: Scheduled[];
  candidate: Candidate;
  /** Whether an item has been worked on since work last ran out. */
  worked: boolean;
  /** A cap that a person set for one day. */
  raisedCap: { day: string; usd: number } | null;
  /** What `notify.command` is still to be told. Null while the profile has none. */
  news: News[] | null;
  /** What has been written back, by issue. */
  told: Record<string, Told>;
  /** Why the tracker cannot be read just now. */
  stale: { error: string; passing: boolean; since: number } | null;
  /** The sources of entries with a subject that a person has answered. */
  settled: Record<string, true>;
  /** By path. */
  specs: Record<string, KnownSpec>;
  specWork: SpecWork[];
  specFailure: Failure | null;
  /** The last number given to a queue entry (`q`) and to each role's workers. */
  numbers: Record<string, number>;
};

export const emptyState = (): State => ({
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
  effects: {},
  landing: null,
  branches: null,
  days: {},
  tokens: [],
  resting: {},
  schedules: [],
  candidate: { round: null, last: null },
  pushed: null,
  builds: [],
  release: null,
  released: [],
  worked: false,
  raisedCap: null,
  news: null,
  told: {},
  stale: null,
  settled: {},
  specs: {},
  specWork: [],
  specFailure: null,
  numbers: {},
});

/** The last write-back to an issue, and the keys of all its comments. It is not `written` if the issue was left alone. */
export type Told = { label: string | null; keys: string[]; upTo: number; written: boolean; failure: Failure | null };

/** How an entry of the profile's schedule stands. `when` is its event, or the time that `dueAt` was worked out from. */
export type Scheduled = {
  name: string;
  when: string;
  dueAt: number | null;
  /** What has asked for a run that has not started yet. */
  asked: Trigger | "person" | null;
  last: (JobResult & { startedAt: number }) | null;
};

export type JobResult = { failure: string | null; endedAt: number; log: string | null };

export type OpenEffect = Effect & { id: string; stepRun: number | null; since: number };

/** `passing` failures, such as a network outage, are tried again and cost no attempt. */
export type Failure = { error: string; passing: boolean; at: number; count: number };

/** The remote as last fetched. `ahead` and `behind` count the base's commits against the default branch. */
export type Branches = {
  base: string;
  default: string;
  baseSha: string;
  defaultSha: string;
  ahead: number;
  behind: number;
  merge: string;
};
