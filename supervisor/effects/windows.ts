import { existsSync, renameSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { consultText } from "../../src/briefs/consult.ts";
import { fenced, paragraphs, prompt } from "../../src/briefs/prompts.ts";
import type { Results } from "../../src/core/effects.ts";
import { get } from "../../src/core/lookup.ts";
import { manager } from "../../src/core/manager.ts";
import type { OpenEffect } from "../../src/core/state.ts";
import { hasCode, Outage } from "../../src/errors.ts";
import { writeWhole } from "../../src/files.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { agentFor } from "../agents/agents.ts";
import type { Context } from "../context.ts";
import { isAlive } from "../workers/exits.ts";
import type { Handlers } from "./handler.ts";

export const windowHandlers: Handlers<"open" | "close" | "ring"> = {
  open: {
    look: (context, effect) => untilTmuxAnswers(() => opened(context, effect)),
    async run(context, effect, signal) {
      const { project, session } = context;
      const worker = get(context.state.workers, effect.worker);
      const { launch } = workerFiles(project.paths.worker(worker.name));
      return untilTmuxAnswers(async () => {
        // This clears away the pane of an earlier start, or of a call that timed out but took effect.
        await closeWindow(context, worker.name);
        return session.open(worker.name, effect.id, agentFor(worker.model).program(project, worker), launch);
      }, signal);
    },
  },

  close: {
    look: "repeat",
    async run(context, { id, worker }, signal) {
      await untilTmuxAnswers(() => closeWindow(context, worker), signal);
      // The next manager has the same name, and a conversation of its own.
      const folder = context.project.paths.worker(worker);
      if (worker === manager && existsSync(folder) && !existsSync(`${folder}-${id}`))
        renameSync(folder, `${folder}-${id}`);
      return null;
    },
  },

  ring: {
    // The logs are read before anything is recovered, so a message that arrived is no longer pending.
    look: async ({ state }, { message }) => (state.messages[message] ? undefined : null),
    async run({ state, project, session }, { worker: name, message }) {
      const { body } = get(state.messages, message);
      const { model, window } = get(state.workers, name);
      const file = workerFiles(project.paths.worker(name)).message(message);
      if ("text" in body) writeWhole(file, body.text);
      if ("consult" in body && !existsSync(file))
        writeWhole(file, redact(consultText(state, project.profile, body.consult), secretsOf(project.profile)));
      if ("prompt" in body)
        writeWhole(
          file,
          paragraphs(
            prompt(`messages/${body.prompt}`),
            body.prompt === "steer" ? fenced(body.quote ?? "") : body.quote,
          ),
        );
      if (window?.pane) await agentFor(model).ring(session, window.pane, message, project.paths.worker(name));
      return null;
    },
  },
};

async function opened({ session }: Context, { id }: OpenEffect): Promise<Results["open"] | undefined> {
  const pane = (await session.panes()).find(({ opening }) => opening === id);
  return pane && { pane: pane.id, pid: pane.pid };
}

/** Closes a worker's pane, and reads its log to the end once the process can write no more. */
export async function closeWindow(context: Context, name: string): Promise<void> {
  const live: number[] = [];
  await context.session.close((pane) => {
    if (pane.name === name && !pane.exit) live.push(pane.pid);
    return pane.name === name;
  });
  for (const pid of live) {
    for (let waited = 0; isAlive(pid) && waited < 2000; waited += 10) await sleep(10);
    try {
      if (isAlive(pid)) process.kill(pid, "SIGKILL");
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
  }
  context.catchUp(name);
}

export async function untilTmuxAnswers<Result>(call: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      signal?.throwIfAborted();
    }
  }
}
