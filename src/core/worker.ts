import * as z from "zod";
import { flag, number, text, textOrNull, texts } from "./fields.ts";
import type { IssueText } from "./issue.ts";
import type { Usage } from "./usage.ts";
import type { ProviderError } from "./workers/provider-errors.ts";

export const jobSchema = z.object({
  item: text,
  step: text,
  /** The assignment's `task`, under the name that the journal has for it. */
  seat: text,
  role: text,
  model: text,
  worker: text,
  expects: z.enum(["done", "verdict"]),
  /** The item's own tree, or a throwaway one. */
  tree: text,
  writes: flag,
  /** The commit under review. */
  sha: textOrNull,
});

export type Job = z.infer<typeof jobSchema>;

/** One piece of agent work. */
export type Assignment = Omit<Job, "seat"> & {
  id: string;
  /** Which of its step's tasks it is: the step itself, a lens of a review, the shadow review or the scout's search. */
  task: string;
  /** When it was opened, or last resumed. */
  since: number;
  prepared: boolean;
  /** Whether the worker has just had this item, and needs only what is new. */
  followUp: boolean;
  /** Whether it goes on in the worker's present conversation, which is about this item or one that it depends on. */
  continues: boolean;
  /** Set while it waits for an answer or for money, and until it gets a slot again. */
  parked: Partial<Answer> | null;
  /** Its worker's process ended mid-turn, so it has to be told to carry on. */
  interrupted: boolean;
  /** How many of its model calls have failed since the last that worked, outages aside. */
  failedCalls: number;
  /** The command that its worker last ran, if that failed, and how often in a row it has failed in the same way. */
  repeats?: { command: string; key: string; count: number };
  /** How often the watchdog has done each thing about it. */
  nudges: Partial<Record<Nudge, number>>;
};

/** `by` is set if an assistant answered, and not a person. */
export type Answer = { answer: string; by?: { role: string; citing: string } };

export const nudgeSchema = z.enum(["remind", "carry-on", "retry", "silent", "steer", "result", "unread", "restart"]);
export type Nudge = z.infer<typeof nudgeSchema>;

export const endingSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("done"),
    subject: text.optional(),
    summary: text,
    residue: textOrNull,
    result: z.unknown().optional(),
  }),
  z.object({ kind: z.literal("verdict"), verdict: z.enum(["READY", "NOT_READY"]), findings: texts }),
  z.object({ kind: z.literal("unfinished"), reason: text }),
  z.object({ kind: z.literal("stopped"), reason: text }),
]);
export type Ending = z.infer<typeof endingSchema>;

// Some servers report a count as null. It adds as 0, so the journal may hold it.
const count = number.nullable() as unknown as z.ZodNumber;
export const usageSchema: z.ZodType<Usage> = z.object({
  usd: count,
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  turns: count,
  unpriced: count,
});

export const factSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("ready"), contextWindow: number.nullish() }),
  /** The agent has a message, and will read it after the turn that is running. */
  z.object({ kind: z.literal("taken"), message: text }),
  z.object({ kind: z.literal("delivered"), message: text }),
  /** A person typed in its window. */
  z.object({ kind: z.literal("typed") }),
  /** A cap stopped a model call. */
  z.object({ kind: z.literal("barred") }),
  z.object({ kind: z.literal("usage"), day: text, usage: usageSchema }),
  z.object({ kind: z.literal("tool"), name: text, detail: text }),
  z.object({ kind: z.literal("result"), name: text, error: textOrNull }),
  /** A provider refused a call. The error follows. */
  z.object({ kind: z.literal("response"), status: number, headers: z.record(text, text) }),
  z.object({ kind: z.literal("error"), text }),
  /** Its turn is over. */
  z.object({ kind: z.literal("settled"), aborted: flag }),
]);

/** What an agent's own log shows. */
export type Fact = z.infer<typeof factSchema>;

/** An agent's conversation, and the window that it has or had. */
export type Worker = {
  name: string;
  role: string;
  model: string;
  assignment: string | null;
  /** The item and task of its latest assignment. A worker with no item is an assistant, and is named for its role. */
  item: string | null;
  task: string;
  /** The step of that assignment, which its spend is put down to. */
  step?: string;
  writes: boolean;
  /** `id` is the intent that opened it, and tags its pane. */
  window: { id: string; pane: string | null; pid: number | null; ready: boolean } | null;
  /** How its process ended, if nobody asked it to. */
  exit: string | null;
  /** It is no longer wanted, so it is to be closed. */
  dismissed: boolean;
  /** Why its window could not be closed, once the last try has failed. */
  closeError?: string;
  /** How far its log has been read, in bytes. */
  offset: number;
  busy: boolean;
  /** When it last started, wrote to its log, or went idle. */
  activeAt: number;
  /** When its model last gave a whole reply, or 0. */
  repliedAt: number;
  /** A person interrupted its last turn. */
  aborted: boolean;
  /** The provider's error, if that is how its last call ended. */
  error: ModelError | null;
  /** A refusal whose error has yet to be logged. */
  response?: Omit<ProviderError, "text">;
  /** Tool calls that have no result yet. */
  tools: { name: string; detail: string; at: number }[];
  /** Its latest results, if they are all failures of one tool. */
  failing: { name: string; error: string; count: number; steered: boolean } | null;
  /** The size of its last request, in tokens. */
  context: number;
  /** The most that its model takes, if its agent says. */
  contextWindow: number | null;
  /** Its latest tool calls. */
  activity: { at: number; text: string }[];
  report: string | null;
  /** An assistant's latest replies. */
  replies?: { at: number; text: string }[];
  /** The tool call that last ended its turn, so that a repeat of it is harmless. */
  lastCall: string | null;
  /** The latest message to it could not be delivered. */
  unreachable: boolean;
  usage: Usage;
};

/** It is `noted` once it counts as an outage. */
export type ModelError = ProviderError & { noted?: true };

export type MessageBody =
  /** Sent with `tell`: by a person, or else `by` an assistant. */
  | { text: string; by?: string }
  /** The brief of an assignment. */
  | { brief: string }
  /** Its issue, before an edit and after it. */
  | { edited: [IssueText, IssueText] }
  /** An entry of the queue that is put to an assistant. */
  | { entry: string }
  | { prompt: string; quote?: string };

/** A message that has not been seen in its worker's log yet. */
export type Message = {
  id: string;
  worker: string;
  body: MessageBody;
  rings: number;
  rungAt: number;
  /** The agent has it, behind a running turn. */
  taken: boolean;
  undelivered: boolean;
};
