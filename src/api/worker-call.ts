import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Outage } from "../errors.ts";
import { capped, limits } from "../limits.ts";
import type { WorkerSetup } from "../workers/setup.ts";
import type { Caller, Name } from "./commands.ts";
import { ask, NoSupervisor } from "./socket.ts";

export const endsTurn = new Set(["ask", "done", "verdict"]);

/** While the supervisor is down a call waits for it, so that finished work is never paid for twice. */
export async function callAsWorker(
  { worker, socket, assistant }: WorkerSetup,
  name: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<string> {
  const caller: Caller = assistant
    ? { kind: "assistant", role: worker }
    : { kind: "worker", name: worker, call: randomUUID() };
  for (;;) {
    try {
      return forModel(await ask(socket, name as Name, input as never, caller));
    } catch (error) {
      // An assistant's calls have no id, so one is repeated only if it never arrived.
      const waits = assistant
        ? error instanceof NoSupervisor && assistant.waitingTools.includes(name)
        : error instanceof Outage;
      if (!waits) throw error;
      await sleep(250, undefined, { signal });
    }
  }
}

/** What a command returned, as the text of a tool's result. */
export const forModel = (output: object): string =>
  capped("outcome" in output ? String(output.outcome) : JSON.stringify(output), limits.statement);
