import type { Fact, Worker } from "../../src/core/worker.ts";
import { capped } from "../../src/limits.ts";
import type { Project } from "../../src/project.ts";
import type { Program, Session } from "../tmux/session.ts";

export type Setting = Pick<Project, "paths" | "profile">;

/** A kind of coding agent. Its own log is the only evidence of what it did. */
export type Agent = {
  /** Throws an error that names the fix if a model cannot be used. Spends nothing. */
  check(setting: Setting, model: string): Promise<void>;
  /** How to start the worker, resuming its conversation if it has one. */
  program(setting: Setting, worker: Pick<Worker, "name" | "model" | "role" | "item">): Program;
  /** Tells the agent that a message waits in its outbox. Doing so again is harmless. */
  ring(session: Session, pane: string, message: string, folder: string): Promise<void>;
  /** For an agent that cannot write the worker's log itself: where it writes, and how to copy that to the log. */
  sources?: { folder(worker: string): string; gather(worker: string): unknown };
  /** The facts in one entry of its log. `awaited` finds the pending message that a user turn delivers. */
  facts(entry: unknown, awaited: (isIt: (text: string, id: string) => boolean) => string | undefined): Fact[];
  /** The words of the model's reply in one entry of its log, if it has any. */
  reply(entry: object): string | undefined;
};

export function toolFact(name = "", input: Record<string, unknown> | undefined): Fact {
  const detail = input?.command ?? input?.path;
  return { kind: "tool", name, detail: typeof detail === "string" ? capped(detail, 200) : "" };
}
