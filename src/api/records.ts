import * as z from "zod";

// What the commands that look back return. As in shapes.ts, fields are only ever added, and times are ISO 8601.

const text = z.string();
const maybe = z.string().nullable();

const reported = z.object({ id: text, title: text, at: text, costUsd: z.number() });

export const report = z.object({
  since: text,
  landed: z.array(reported.extend({ sha: text, revertedBy: text.optional() })),
  stopped: z.array(reported.extend({ reason: text })),
  usdPerLanded: z.number().nullable(),
  /** Every model call of the period, whatever came of the work. */
  spent: z.object({ costUsd: z.number(), unpricedTurns: z.number() }),
  /** What waits now, and is not in `stopped`. One with an `entry` of the queue waits for a person. */
  waiting: z.array(z.object({ item: maybe, title: maybe, entry: maybe, reason: text })),
  /** Items that went back to their coder, with the cause of each round, such as `checks` or `review`. */
  rework: z.array(z.object({ id: text, title: text, after: z.array(text) })),
  /** Tests that failed and then passed, each with the items whose checks met that. */
  flaky: z.array(z.object({ test: text, items: z.array(text) })),
  /** From the start of the first to the end of the last. `until` is null if it has not been seen to work again. */
  outages: z.array(z.object({ what: text, error: maybe, since: text, until: maybe, times: z.number() })),
});
export type Report = z.infer<typeof report>;

const turn = z.object({
  at: maybe,
  kind: z.enum(["brief", "message", "reply", "call", "result", "error"]),
  /** The tool of a call, or of its result. */
  tool: maybe,
  text,
});
export type Turn = z.infer<typeof turn>;

/** A conversation that has been removed has no turns. */
export const transcript = z.array(z.object({ worker: text, model: text, folder: text, turns: z.array(turn) }));
export type Transcript = z.infer<typeof transcript>;

export const projects = z.array(
  z.object({
    name: text,
    profile: text,
    stateDir: text,
    state: z.enum(["running", "paused", "down", "unreadable"]),
    /** Why it cannot be read or started. */
    problem: maybe,
    open: z.number(),
    queue: z.number(),
    todayUsd: z.number(),
    capUsd: z.number(),
  }),
);
export type Projects = z.infer<typeof projects>;
