import * as z from "zod";
import type { Effect, Outcome } from "./effects.ts";
import type { EntryDraft } from "./entry.ts";
import { lostCommitSchema, treeSchema } from "./evidence.ts";
import { flag, number, type ObjectsOf, optionalText, optionalTrue, text, textOrNull, texts } from "./fields.ts";
import { issueSchema, noteSchema } from "./issue.ts";
import { endingSchema, factSchema, jobSchema, nudgeSchema, usageSchema } from "./worker.ts";

const item = text;
const worker = text;
const assignment = text;
const entry = text;
const reason = text;
const note = noteSchema.optional();

/** What the archive holds of an issue that is opened again. */
const earlier = z.object({
  spend: z.record(
    text,
    z.object({ role: text, model: text, usage: usageSchema, steps: z.record(text, usageSchema).optional() }),
  ),
  residue: textOrNull,
  milestone: textOrNull,
  landed: flag,
});

const branches = z.object({
  base: text,
  default: text,
  baseSha: text,
  defaultSha: text,
  ahead: number,
  behind: number,
  merge: text,
});

/** The remote as last fetched. `ahead` and `behind` count the base's commits against the default branch. */
export type Branches = z.infer<typeof branches>;

/** The fields of each event of the core. Each is a whole decision or observation, so the journal can end at any line. */
export const coreEvents = {
  "supervisor.started": { pid: number },
  "supervisor.stopped": {},
  /** The machine slept from `from`, or its clock was set. `by` is in milliseconds, and negative if that went back. */
  "clock.jumped": { from: number, by: number },
  paused: {},
  resumed: { cap: z.object({ day: text, usd: number }).optional() },
  "cap.set": { day: text, usd: number },
  "milestone.pointed": { milestone: textOrNull },
  "milestone.paused": { milestone: text },
  "branches.seen": { branches },
  /** Work in the background, such as a fetch, has failed or works again. */
  "task.failed": { task: text, error: text },
  "task.recovered": { task: text },
  "notify.set": { on: flag },

  "tracker.failed": { error: text, passing: flag },
  "tracker.recovered": {},
  "outside.seen": { issues: texts },
  /** One that `replaces`, or `replacesArchived`, is a different issue under an old number. */
  "issue.seen": {
    issue: issueSchema,
    replaces: optionalTrue,
    replacesArchived: optionalTrue,
    earlier: earlier.optional(),
  },
  "merge.filed": { item, title: text, step: text },
  /** `of` is the item whose commit `sha` is to be undone. */
  "revert.filed": { item, title: text, step: text, of: text, sha: text },
  "item.moved": { item, step: text, note, spends: optionalText, outputs: z.record(text, z.unknown()).optional() },
  "item.stopped": { item, reason, note, by: z.literal("person").optional(), external: optionalTrue },
  /** `by` is an assistant's role. Without it, a person did this. */
  "item.retried": { item, step: optionalText, note, by: optionalText },
  /** The model `to` takes a writer's task over, with fresh attempts. */
  "item.escalated": { item, task: text, from: text, to: text, reason },
  "item.flagged": { item, reason },
  "item.overspent": { item, reason },
  "item.picked": { item, through: optionalText },
  "item.closed": { item, reason },
  /** A person gave its commit a new message, which `tree` has. */
  "item.reworded": { item, subject: text, body: text, tree: treeSchema },
  /** A person edited its change. `reviewedFor` is the key of the issue's text, if the patch before had passed review. */
  "item.amended": {
    item,
    tree: treeSchema,
    step: text,
    reviewedFor: textOrNull,
    edit: z.object({ files: texts, summary: text }).optional(),
  },
  /** With a `step`, the item begins that anew. A `notice` is for the queue. */
  "evidence.voided": {
    item,
    input: z.enum(["issue", "commands", "protected", "scripts"]),
    step: optionalText,
    notice: optionalText,
  },
  "clean.asked": {},
  /** These items, and the spend of these days, leave the state for the archive. */
  archived: { items: texts, days: texts },
  /** The commits of a `lost-work` entry are to land again, and their items start at `step`. */
  "lost.wanted": { entry, step: text },
  /** A new issue's item takes over the lost work of one commit. */
  "lost.adopted": { item, step: text, commit: lostCommitSchema },
  "lost.answered": { commits: z.array(z.object({ item, sha: text })) },

  "assignment.opened": { job: jobSchema },
  "assignment.asked": { assignment, call: text, question: text, options: texts, held: flag.optional() },
  "assignment.parked": { assignment, reason },
  "assignment.handed-over": {
    assignment,
    reason,
    givesUp: optionalTrue,
    restsUntil: number.optional(),
    passing: optionalTrue,
  },
  "assignment.resumed": { assignment },
  "assignment.nudged": { assignment, nudge: nudgeSchema, reason },
  "assignment.ended": { assignment, ending: endingSchema, call: optionalText },
  "worker.logged": { worker, offset: number, facts: z.array(factSchema) },
  "worker.reported": { worker, text },
  /** What an assistant says is for a person to read. What other workers say stays in their own logs. */
  "worker.replied": { worker, text },
  "worker.exited": { worker, exit: textOrNull },
  /** An assistant is to be closed. With `restsUntil`, its role keeps off that model until then. */
  "worker.dismissed": { worker, reason, restsUntil: number.optional() },
  /** Its window could not be closed, and is left to a person. */
  "worker.abandoned": { worker },
  /** A worker's call met an outage. `retryAfter` is the time that the provider asked us to wait for. */
  "model.failed": {
    worker,
    model: optionalText,
    error: optionalText,
    failures: number,
    nextAt: number,
    retryAfter: number.optional(),
    isLong: flag,
    notification: optionalText,
  },
  "model.recovered": { model: text },
  "model.rested": { model: text, until: number, reason },
  "message.sent": { worker, text, by: optionalText },
  "message.undelivered": { message: text },
  /** Its worker was closed before reading it, so it goes back to the person. */
  "message.returned": { message: text },

  "entry.opened": { entry: z.looseObject({ type: text }) as z.ZodType as z.ZodType<EntryDraft> },
  "entry.raised": { entry },
  "entry.set-aside": { entry },
  "entry.closed": { entry, answer: optionalText, approved: optionalTrue },

  // These four are of timers.
  "schedule.set": { name: text, when: text, dueAt: number.nullable() },
  "schedule.removed": { name: text },
  "schedule.asked": { name: text },
  "work.ran-out": {},

  // These are of the train. One that is `atOnce` waits for no schedule.
  "gate.joined": { item, atOnce: optionalTrue },
  "gate.began": { next: number.nullable(), atOnce: optionalTrue },
  /** Only so many of its commits stay on the train. */
  "gate.cut": { keep: number },
  "gate.red": { sha: text, part: textOrNull, guilty: textOrNull, log: textOrNull },
  "gate.ended": { problem: textOrNull },

  "effect.started": { effect: z.looseObject({ kind: text }) as z.ZodType as z.ZodType<Effect> },
  "effect.done": { effect: text, kind: text },
  /** A `passing` cause, such as a network outage, should go by itself. */
  "effect.failed": { effect: text, error: text, passing: flag, retryAt: number.nullish() },
};

/** Every type of event. A feature adds its own by declaration merging. */
export interface Events extends Omit<ObjectsOf<typeof coreEvents>, "effect.done"> {
  "effect.done": { effect: string } & Outcome;
}

export type EventType = keyof Events;

/** One line of the journal. */
export type Event<Type extends EventType = EventType> = { [T in Type]: { type: T } & Events[T] }[Type];

/** An event as journalled. `seq` counts from 1, and names the effect, assignment or message that the event makes. */
export type Stamped = Event & { v: number; seq: number; at: string };
