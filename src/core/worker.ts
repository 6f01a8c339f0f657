import type { Verdict } from "./item.ts";
import type { Usage } from "./usage.ts";

/** One piece of agent work. A step has one per seat. */
export type Assignment = Job & {
  id: string;
  /** When it was opened, or last resumed. */
  since: number;
  prepared: boolean;
  /** Whether the worker has just had this item, and needs only what is new. */
  followUp: boolean;
  /** Set while it waits for an answer, and until it gets a slot again. */
  parked: { answer: string | null; ruling?: string } | null;
  /** Its worker's process ended mid-turn, so it has to be told to carry on. */
  interrupted: boolean;
  /** How often the watchdog has done each thing about it. */
  nudges: Partial<Record<Nudge, number>>;
};

export type Job = {
  item: string;
  step: string;
  seat: string;
  role: string;
  model: string;
  worker: string;
  expects: "done" | "verdict";
  /** The item's own tree, or a throwaway one. */
  tree: string;
  writes: boolean;
  /** The commit under review. */
  sha: string | null;
};

export type Nudge = "remind" | "carry-on" | "retry" | "silent" | "steer" | "result" | "restart";

export type Ending =
  | { kind: "done"; summary: string; residue: string | null; result: unknown }
  | { kind: "verdict"; verdict: Verdict["verdict"]; findings: string[] }
  | { kind: "unfinished"; reason: string }
  | { kind: "stopped"; reason: string };

/** An agent's conversation, and the window that it has or had. */
export type Worker = {
  name: string;
  role: string;
  model: string;
  assignment: string | null;
  /** The item and seat of its latest assignment. The manager has no item. */
  item: string | null;
  seat: string;
  writes: boolean;
  /** `id` is the intent that opened it, and tags its pane. */
  window: { id: string; pane: string | null; pid: number | null; ready: boolean } | null;
  /** How its process ended, if nobody asked it to. */
  exit: string | null;
  /** Its assignment was taken away, so it is to be closed. */
  dismissed: boolean;
  /** How far its log has been read, in bytes. */
  offset: number;
  busy: boolean;
  /** When it last started, wrote to its log, or went idle. */
  activeAt: number;
  /** A person interrupted its last turn. */
  aborted: boolean;
  /** The provider's error, if that is how its last call ended. */
  error: string | null;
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
  /** The tool call that last ended its turn, so that a repeat of it is harmless. */
  lastCall: string | null;
  /** The latest message to it was given up on. */
  unreachable: boolean;
  usage: Usage;
};

export type MessageBody =
  { text: string } | { brief: string } | { consult: string } | { prompt: string; quote?: string };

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
