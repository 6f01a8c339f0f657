import { join } from "node:path";
import type { Shell } from "../jail/run.ts";

/** What the supervisor leaves for a worker's agent. It is read at each tool call, with or without a supervisor. */
export type WorkerSetup = {
  worker: string;
  socket: string;
  /** The file that holds the caps. */
  caps: string;
  system: string;
  /** Set for an assistant, which has no tree. `waitingTools` wait while no supervisor runs. */
  assistant?: { waitingTools: string[] };
  tools: { name: string; description: string; parameters: object }[];
  /** Where its file and command tools act. Null between assignments. Workers that version 0.1.0 started read this name. */
  cell: Shell | null;
};

/** The files in a worker's folder, which no tool of a model can reach. */
export const workerFiles = (folder: string): WorkerFiles => ({
  /** Workers that version 0.1.0 started read this name. */
  setup: join(folder, "desk.json"),
  log: join(folder, "session.jsonl"),
  launch: join(folder, "launch"),
  /** These two exist once the agent has asked `pipeline mcp` for its tools, and from `done` to the end of the turn. */
  listed: join(folder, "listed"),
  ended: join(folder, "ended"),
  message: (id: string): string => join(folder, "outbox", `${id}.md`),
  /** Only a brief has this. */
  conversation: (id: string): string => join(folder, "outbox", `${id}.json`),
});

export type WorkerFiles = Record<"setup" | "log" | "launch" | "listed" | "ended", string> &
  Record<"message" | "conversation", (id: string) => string>;

/** The conversation in which a brief is read: the present one if it `continues` that, or else its item's own. */
export type Conversation = { item: string; continues: boolean };

/** What is typed into a worker's pane: a bracketed paste that carries only a message's id. */
export const ringOf = (message: string): string => `\x1b[200~pipeline:${message}\x1b[201~`;
export const rings = /\x1b\[200~pipeline:(m\d+)\x1b\[201~/g;

/** The type of the entries that our extension adds to Pi's log, and what they hold. */
export const markType = "pipeline";
export type Mark =
  | { kind: "ready"; contextWindow?: number }
  /** A cap stopped a model call. */
  | { kind: "barred" }
  | { kind: "taken"; message: string }
  | { kind: "response"; status: number; headers: Record<string, string> }
  | { kind: "settled"; aborted: boolean };
