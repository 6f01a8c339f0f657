import { existsSync, renameSync } from "node:fs";
import { describeEdit } from "../../src/briefs/edits.ts";
import { fenced, paragraphs, prompt } from "../../src/briefs/prompts.ts";
import type { OpenEffect, Results } from "../../src/core/effects.ts";
import { get } from "../../src/core/lookup.ts";
import type { Message } from "../../src/core/worker.ts";
import { noRetry } from "../../src/effects/table.ts";
import { hasCode, Refusal } from "../../src/errors.ts";
import { writeWhole } from "../../src/files.ts";
import { isAlive } from "../../src/is-alive.ts";
import { redact, secretsOf } from "../../src/profile/keys.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { agentFor } from "../agents/agents.ts";
import type { Context, Rows } from "../context.ts";
import { untilTmuxAnswers } from "../tmux/tmux.ts";
import { waitFor } from "../wait.ts";

export const windowRows: Rows<"open" | "close" | "ring"> = {
  open: {
    recover: (context, effect, signal) => untilTmuxAnswers(context, () => opened(context, effect), signal),
    // Its worker then counts as exited, which the watchdog sees to.
    onFailure: noRetry,
    async run(context, effect, signal) {
      const { project, session } = context;
      const worker = get(context.state.workers, effect.worker);
      const { launch } = workerFiles(project.paths.worker(worker.name));
      async function openAfresh(): Promise<Results["open"]> {
        // This clears away the pane of an earlier start, or of a call that timed out but took effect.
        await closeWindow(context, worker.name);
        return session.open(worker.name, effect.id, agentFor(worker.model).program(project, worker), launch);
      }
      return untilTmuxAnswers(context, openAfresh, signal);
    },
  },

  close: {
    recover: "run-again",
    onFailure: { kind: "back-off", tries: 5, anyError: true },
    async run(context, { id, worker, keep }) {
      await closeWindow(context, worker);
      // The next assistant in this role has the same name, and a conversation of its own.
      const folder = context.project.paths.worker(worker);
      const isLast = !keep && !get(context.state.workers, worker).item;
      if (isLast && existsSync(folder) && !existsSync(`${folder}-${id}`)) renameSync(folder, `${folder}-${id}`);
      return null;
    },
  },

  ring: {
    // The logs are read before anything is recovered, so a message that arrived is no longer pending.
    recover: async ({ state }, { message }) => (state.messages[message] ? undefined : null),
    // A message that does not arrive is sent again, a few times.
    onFailure: noRetry,
    async run(context, { worker: name, message }) {
      const { state, project, session } = context;
      const { model, window } = get(state.workers, name);
      const file = workerFiles(project.paths.worker(name)).message(message);
      // The log is matched against this file, so it is never rewritten. A brief was written when it was prepared.
      if (!existsSync(file)) writeWhole(file, textOf(context, get(state.messages, message)));
      if (window?.pane) await agentFor(model).ring(session, window.pane, message, project.paths.worker(name));
      return null;
    },
  },
};

function textOf({ state, project: { profile }, features }: Context, { worker, body }: Message): string {
  if ("text" in body) return paragraphs(body.by && prompt(`messages/${body.by}`), body.text);
  if ("edited" in body) return describeEdit(...body.edited);
  if ("prompt" in body)
    return paragraphs(
      prompt(`messages/${body.prompt}`),
      body.prompt === "steer" ? fenced(body.quote ?? "") : body.quote,
    );
  const assistant = features.find((feature) => feature.assistant?.role === worker)?.assistant;
  if (!assistant || !("entry" in body)) throw new Refusal(`the message for ${worker} is missing from its outbox`);
  return redact(assistant.describeEntry(state, profile, body.entry), secretsOf(profile));
}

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
    await waitFor(() => !isAlive(pid), 2000);
    try {
      if (isAlive(pid)) process.kill(pid, "SIGKILL");
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
  }
  context.catchUp(name);
}
