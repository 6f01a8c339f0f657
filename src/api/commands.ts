import * as z from "zod";
import { limits } from "../limits.ts";
import * as records from "./records.ts";
import * as shapes from "./shapes.ts";

/** Who is calling. A call that names no worker comes from whoever can open the socket: its owner. */
export type Caller =
  { kind: "person" } | { kind: "assistant"; role: string } | { kind: "worker"; name: string; call: string };

export type Command = {
  summary: string;
  callers: Caller["kind"][];
  /** What it takes when no supervisor runs: a read of the journal, the state lock for a moment, or a supervisor. */
  needs: "reading" | "lock" | "supervisor";
  /** It hands in an assistant's finished work, so its tool waits while no supervisor runs. */
  waits?: true;
  input: z.ZodObject;
  output: z.ZodType;
};

export const sized = (most: number): z.ZodString =>
  z.string().refine((text) => Buffer.byteLength(text) <= most, `is larger than the limit of ${most} bytes`);
export const filled = (most: number): z.ZodString => sized(most).refine((text) => text.trim() !== "", "is empty");
const message = filled(limits.message);
export const statement = filled(limits.statement);
export const itemId = z.string().transform((id) => id.replace(/^#/, ""));
const item = itemId;
const input = z.strictObject;
const { outcome } = shapes;

export const reads = { callers: ["person"], needs: "reading" } satisfies Partial<Command>;
export const decides = { callers: ["person"], needs: "lock", output: outcome } satisfies Partial<Command>;
export const shared = { callers: ["person", "assistant"] } satisfies Partial<Command>;
export const assists = { callers: ["assistant"], needs: "lock", output: outcome } satisfies Partial<Command>;
const handles = { ...decides, needs: "supervisor" } satisfies Partial<Command>;
const tool = { callers: ["worker"], needs: "supervisor", output: outcome } satisfies Partial<Command>;

/** Everything that can be asked of the core. Every front end, and the workers' tools, are clients of this table. */
export const coreCommands = {
  status: {
    ...reads,
    ...shared,
    summary: "Show items, workers, the queue and spend",
    input: input({ fresh: z.boolean().optional().describe("Ask the remote how far the base is ahead.") }),
    // Features add fields.
    output: shapes.status.loose() as z.ZodType as z.ZodType<shapes.Status>,
  },
  show: { ...reads, summary: "Show one item, with its evidence", input: input({ item }), output: shapes.detail },
  log: {
    ...reads,
    summary: "Show what has happened, in sentences",
    input: input({ item: item.optional(), last: z.int().min(1).max(limits.sentences).default(50) }),
    output: z.array(shapes.sentence),
  },
  diff: { ...reads, summary: "Show an item's change", input: input({ item }), output: z.object({ diff: z.string() }) },
  attachment: {
    ...reads,
    summary: "Give an image that an issue links to, as a data URL",
    input: input({ link: z.string() }),
    output: z.object({ url: z.string() }),
  },
  brief: {
    ...reads,
    summary: "Show what an item's coder would be told",
    input: input({ item }),
    output: z.object({ brief: z.string() }),
  },
  "check-logs": {
    ...reads,
    summary: "Show what an item's latest checks printed",
    input: input({ item }),
    output: z.array(z.object({ name: z.string(), result: z.string(), text: z.string() })),
  },
  period: {
    ...reads,
    summary: "Sum up a period: what landed, what waits and why, the cost, rework and outages",
    input: input({ since: z.string().default("24h") }),
    output: records.report,
  },
  activity: {
    ...reads,
    summary: "Note that a person is looking, and say whether they are back from an absence",
    input: input({}),
    output: z.object({ isBack: z.boolean() }),
  },
  transcript: {
    ...reads,
    summary: "Show the conversations about an item, or an assistant's",
    input: input({ item }),
    output: records.transcript,
  },
  projects: { ...reads, summary: "List the projects on this machine", input: input({}), output: records.projects },
  steps: { ...reads, summary: "Show the flow, and what each role can reach", input: input({}), output: shapes.flow },
  next: {
    ...reads,
    ...shared,
    summary: "Show the order of the queued items, and why",
    input: input({}),
    output: shapes.next,
  },
  point: {
    ...decides,
    ...shared,
    summary: "Put a milestone first, or pause it",
    input: input({ milestone: z.string().optional(), pause: z.boolean().default(false) }),
  },
  spend: {
    ...reads,
    summary: "Show cost by day, item, worker, role and model",
    input: input({}),
    output: shapes.spend,
  },

  add: {
    ...decides,
    summary: "File an issue, and print its id",
    input: input({
      title: filled(limits.title),
      body: sized(limits.issue - 4 * limits.title).default(""),
      labels: z.array(filled(limits.title)).max(50).default([]),
    }),
    output: z.object({ id: z.string() }),
  },
  tell: {
    ...decides,
    ...shared,
    needs: "supervisor",
    summary: "Send a worker a message, and wait for proof that it has it",
    input: input({ worker: z.string(), text: message }),
  },
  answer: {
    ...decides,
    summary: "Answer an entry of the queue; a number picks that option, unless it is sent as words",
    input: input({ question: z.string(), text: statement, words: z.boolean().optional() }),
  },
  pause: { ...decides, summary: "Start nothing new", input: input({}) },
  resume: { ...decides, summary: "Carry on after a pause", input: input({ raiseCap: z.number().min(0).optional() }) },
  cap: {
    ...decides,
    summary: "Set today's cap, and leave a pause as it is",
    input: input({ usd: z.number().min(0) }),
  },
  start: {
    ...decides,
    ...shared,
    summary: "Start an item that is stopped or closed, or put a queued one first",
    input: input({ item, through: z.string().optional() }),
  },
  stop: { ...decides, summary: "Stop an item, and keep its work", input: input({ item }) },
  retry: {
    ...decides,
    summary: "Reset an item's attempts, and carry on at the step that stopped",
    input: input({ item }),
  },
  approve: { ...decides, summary: "Approve what an item is waiting for", input: input({ item }) },
  "send-back": {
    ...decides,
    summary: "Send an item back to its coder with a note",
    input: input({ item, note: statement }),
  },
  land: {
    ...decides,
    needs: "supervisor",
    summary: "Land an item, and return after the push",
    input: input({ item, head: z.string().optional() }),
  },
  reword: {
    ...handles,
    summary: "Give an item's commit a new message, with no new review",
    input: input({ item, message: statement }),
  },
  checkout: {
    ...handles,
    summary: "Make a folder with an item's change, set up and ready to run",
    input: input({ item }),
    output: outcome.extend({ path: z.string() }),
  },
  amend: { ...handles, summary: "Take the edits in an item's checkout, and check again", input: input({ item }) },
  revert: { ...handles, summary: "Queue a revert of what an item landed", input: input({ item }) },
  promote: {
    ...handles,
    summary: "Show what the base has over the default branch or, with apply, merge it there",
    input: input({ apply: z.boolean().default(false), seen: z.string().optional() }),
    output: shapes.promotion,
  },
  evidence: {
    ...reads,
    summary: "Show what landing an item would push",
    input: input({ item }),
    output: shapes.detail,
  },
  clean: {
    ...decides,
    needs: "supervisor",
    summary: "Remove the trees of closed items, list those that are kept, and show what takes the space",
    input: input({ olderThan: z.string().optional() }),
    output: shapes.cleaned,
  },
  down: { ...decides, needs: "supervisor", summary: "Stop the supervisor and close its windows", input: input({}) },

  report: {
    ...tool,
    summary: "Leave one line of progress for the maintainer. Your turn goes on.",
    input: input({ text: statement }),
  },
  ask: {
    ...tool,
    summary: "Ask the maintainer a question. This ends your turn; the answer comes as a message.",
    input: input({
      question: statement.describe("Complete in itself: the maintainer has not seen your work."),
      options: z.array(filled(limits.title)).max(9).optional().describe("Short answers to choose from."),
    }),
  },
  done: {
    ...tool,
    summary: "Hand in your work for checking. This commits what is uncommitted, and ends your turn.",
    input: input({
      summary: statement.describe("What the whole change does, and why."),
      subject: sized(limits.title)
        .refine((text) => !/[\n\r]/.test(text.trim()), "must be one line")
        .optional()
        .describe("The commit's first line."),
      residue: sized(limits.statement).optional().describe("What is left undone. Leave this out if nothing is."),
      result: z.unknown().optional().describe("Only if your brief asks for a result."),
    }),
  },
  verdict: {
    ...tool,
    summary: "Hand in your review. This ends your turn.",
    input: input({
      sha: z.string().describe("The full Commit of your brief."),
      verdict: z.enum(["READY", "NOT_READY"]),
      findings: z.array(statement).max(100).optional().describe("One per defect. NOT_READY needs at least one."),
    }),
  },
} satisfies Record<string, Command>;

/** Every command. A feature adds its own by declaration merging. */
export interface CommandTable extends Readonly<typeof coreCommands> {}

export type Name = keyof CommandTable;
export type Input<N extends Name> = z.input<CommandTable[N]["input"]>;
export type Parsed<N extends Name> = z.output<CommandTable[N]["input"]>;
export type Output<N extends Name> = z.output<CommandTable[N]["output"]>;
