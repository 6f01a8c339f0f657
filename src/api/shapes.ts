import * as z from "zod";

// What commands return. Scripts depend on these names, so fields are only ever added. Times are ISO 8601.

const text = z.string();
const maybe = z.string().nullable();

export const usage = z.object({
  costUsd: z.number(),
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  turns: z.number(),
  unpricedTurns: z.number(),
});

const allowed = z.enum(["land", "retry", "send-back"]);
export type Allowed = z.infer<typeof allowed>;

export const item = z.object({
  id: text,
  title: text,
  step: maybe,
  status: z.enum(["queued", "running", "waiting", "asking", "stopped", "closed"]),
  reason: maybe,
  costUsd: z.number(),
  /** Turns of a model with no price, which `costUsd` leaves out. */
  unpricedTurns: z.number(),
  /** When it came to its step, or closed. */
  since: text,
  landed: maybe,
  milestone: maybe,
  /** Why it looks stuck. */
  flag: maybe,
  /** Which of these commands would take it now. A supervisor of version 0.1.0 does not say. */
  allows: z.array(allowed).optional(),
});

export const worker = z.object({
  name: text,
  role: text,
  model: text,
  item: maybe,
  state: z.enum(["starting", "busy", "idle", "exited"]),
  pane: maybe,
  costUsd: z.number(),
  unpricedTurns: z.number(),
  /** What is wrong with it, if anything. */
  flag: maybe,
  tool: maybe,
  contextTokens: z.number(),
  contextWindow: z.number().nullable(),
  activity: z.array(z.object({ at: text, text })),
  report: maybe,
  /** What an assistant has said last, oldest first. */
  replies: z.array(z.object({ at: text, text })).optional(),
  undelivered: z.number(),
});

export const entry = z.object({
  id: text,
  item: maybe,
  kind: text,
  text,
  /** The labels of `choices`. */
  options: z.array(text),
  choices: z.array(
    z.object({ action: z.enum(["reply", "approve", "send-back", "retry", "abandon", "dismiss"]), label: text }),
  ),
  at: text,
});

/** The reviewed items that wait for the gate, in the order in which they would land. */
const candidate = z.object({
  items: z.array(text),
  state: z.enum(["gathering", "gating", "bisecting"]),
  next: maybe,
  /** The latest verdict. A red one names its `part`, and the `guilty` item unless the base is to blame. */
  last: z.object({ at: text, sha: text, green: z.boolean(), part: maybe, guilty: maybe, log: maybe }).nullable(),
});

const train = z.object({
  /** In the order in which they would land. One is `stacked` once it has its place on the base. */
  items: z.array(z.object({ id: text, stacked: z.boolean() })),
  state: z.enum(["waiting", "checking", "searching", "pushing"]),
  /** Each run holds the items as far as `through`, or none if it is the base's. `ends` is a guess from past runs. */
  runs: z.array(z.object({ sha: text, through: maybe, what: text, since: text, ends: maybe })),
});
export type Train = z.infer<typeof train>;

export const status = z.object({
  project: text,
  base: text,
  supervisor: z.object({ pid: z.number(), stalled: text.optional() }).nullable(),
  /** Why what is shown of the tracker may be out of date. */
  stale: text.optional(),
  /** Background tasks that are failing. */
  problems: z.array(z.object({ task: text, error: text, since: text })),
  paused: z.boolean(),
  jailed: z.boolean(),
  /** How far the base is ahead of the default branch, and the command that merges it. */
  branch: z.object({ default: text, ahead: z.number(), merge: text }).nullable(),
  /** How often the shadow reviewer and the reviewer judged one commit, and agreed. */
  shadow: z.object({ compared: z.number(), agreed: z.number() }).nullable(),
  milestones: z.array(
    z.object({
      name: text,
      pointed: z.boolean(),
      paused: z.boolean(),
      total: z.number(),
      closed: z.number(),
      costUsd: z.number(),
    }),
  ),
  items: z.array(item),
  workers: z.array(worker),
  candidate: candidate.nullable(),
  /** Null while no item is ready to land. */
  train: train.nullable(),
  queue: z.array(entry),
  spend: z.object({ todayUsd: z.number(), capUsd: z.number() }),
});

export const sentence = z.object({ seq: z.number(), at: text, item: maybe, text });

const checkResult = z.object({
  name: text,
  result: z.enum(["green", "red", "skipped"]),
  ms: z.number(),
  log: maybe,
  note: maybe,
});

export const detail = item.extend({
  body: text,
  steps: z.array(z.object({ name: text, state: z.enum(["done", "here", "ahead"]) })),
  /** The first line of its commit's message. `summary` is the body. */
  subject: text.optional(),
  summary: maybe,
  /** What its coder left undone. The issue then stays open after landing. */
  residue: maybe,
  /** The folder that holds its coder's clone. */
  tree: maybe,
  change: z.object({ base: text, head: text, files: z.array(text), added: z.number(), removed: z.number() }).nullable(),
  /** Files that the coder made and git ignores. They stay in its tree, and do not land. */
  leftOut: z.array(text),
  /** Each `host:port` that the jail refused to its commands. */
  refusedHosts: z.array(text),
  checks: z.object({ sha: text, rungs: z.array(checkResult), failure: maybe }).nullable(),
  /** What the checks have proved, in a line. */
  proof: maybe,
  verdicts: z.array(
    z.object({
      step: text,
      seat: text,
      sha: text,
      verdict: text,
      findings: z.array(text),
      model: text,
      current: z.boolean(),
    }),
  ),
  usage,
  byWorker: z.array(usage.extend({ name: text, model: text })),
  log: z.array(sentence),
});

const shares = z.array(usage.extend({ name: text }));

const share = z.number().nullable();
/** Spend against what it gave. A share is from 0 to 1, and null if there is nothing to divide by. */
const returns = z.array(
  usage.extend({
    name: text,
    /** How many issues it was spent on, and how many of them it landed. */
    issues: z.number(),
    landed: z.number(),
    /** All of the spend, on failed and abandoned work too, for each of those that landed. */
    usdPerLanded: z.number().nullable(),
    firstAttemptShare: share,
    cacheShare: share,
  }),
);

export const spend = z.object({
  todayUsd: z.number(),
  capUsd: z.number(),
  total: usage,
  byDay: shares,
  byItem: shares,
  byWorker: shares,
  byRole: shares,
  byModel: returns,
  byStep: returns,
});

export const cleaned = z.object({
  removed: z.array(text),
  kept: z.array(z.object({ item: text, tree: text, why: text })),
  /** How many folders of conversations and logs were removed. */
  removedRecords: z.number(),
  space: z.array(z.object({ name: text, path: text, bytes: z.number() })),
});

/** Queued items in order, with what gives each its place and what it waits for. */
export const next = z.array(z.object({ id: text, title: text, because: z.array(text), waits: maybe }));

const texts = z.array(text);

export const flow = z.object({
  steps: z.array(
    z.object({
      name: text,
      kind: text,
      role: maybe,
      lenses: texts,
      onOk: maybe,
      onFail: maybe,
      retries: z.number().nullable(),
      shared: z.boolean(),
    }),
  ),
  roles: z.array(
    z.object({
      role: text,
      models: texts,
      reads: texts,
      writes: texts,
      network: z.boolean(),
      hosts: texts.nullable(),
      variables: texts,
    }),
  ),
});

/** The answer of a command that only acts. */
export const outcome = z.object({ outcome: text });

export type Usage = z.infer<typeof usage>;
export type Item = z.infer<typeof item>;
export type Worker = z.infer<typeof worker>;
export type Entry = z.infer<typeof entry>;
/** A feature adds its own fields by declaration merging. */
export interface Status extends z.infer<typeof status> {}
export type Candidate = z.infer<typeof candidate>;

export type Sentence = z.infer<typeof sentence>;
export type Detail = z.infer<typeof detail>;
export type Spend = z.infer<typeof spend>;

export type Flow = z.infer<typeof flow>;

/** What the base has over the default branch, oldest first. `seen` names both tips, to tie a yes to them. */
export const promotion = outcome.extend({
  seen: text,
  commits: z.array(z.object({ sha: text, subject: text, item: maybe, costUsd: z.number(), proof: maybe })),
  costUsd: z.number(),
  /** Why it cannot be promoted now. */
  obstacle: maybe,
  /** The address of the pull request that was opened. */
  pull: maybe,
});
export type Promotion = z.infer<typeof promotion>;
