import { existsSync, readFileSync } from "node:fs";
import { type FSWatcher, watch } from "chokidar";
import type { Event } from "../../src/core/events.ts";
import { messagesTo } from "../../src/core/lookup.ts";
import type { State } from "../../src/core/state.ts";
import type { Fact, Worker } from "../../src/core/worker.ts";
import { messageOf, Refusal } from "../../src/errors.ts";
import { entriesFrom } from "../../src/journal/lines.ts";
import { capped } from "../../src/limits.ts";
import type { Paths } from "../../src/paths.ts";
import { workerFiles } from "../../src/workers/setup.ts";
import { agentFor } from "../agents/agents.ts";
import type { Context } from "../context.ts";

/** `transcript` has the whole of a longer one. */
const longestReply = 4000;

/** What a worker's log has gained since it was last read. The offset is journalled with it, so nothing counts twice. */
export function readLog(paths: Paths, state: State, worker: Worker): Event[] {
  const files = workerFiles(paths.worker(worker.name));
  const agent = agentFor(worker.model);
  agent.sources?.gather(paths.worker(worker.name));
  const pending = new Set(messagesTo(state, worker).map(({ id }) => id));
  const awaited = (isIt: (text: string, id: string) => boolean): string | undefined => {
    const found = [...pending].find(
      (id) => existsSync(files.message(id)) && isIt(readFileSync(files.message(id), "utf8"), id),
    );
    pending.delete(found ?? "");
    return found;
  };
  const facts: Fact[] = [];
  let { offset } = worker;
  const replies: Event[] = [];
  const refused: Event[] = [];
  try {
    for (const { entry, end } of entriesFrom(files.log, offset)) {
      facts.push(...agent.facts(entry, awaited));
      const reply = !worker.item && agent.reply(entry);
      if (reply) replies.push({ type: "worker.replied", worker: worker.name, text: capped(reply, longestReply) });
      offset = end;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refused.push(...dismissal(worker, `cannot be followed: ${error.message}`));
  }
  // Lines that show nothing are no sign of life. They are read again with the next that does.
  if (facts.length + replies.length === 0) return refused;
  return [{ type: "worker.logged", worker: worker.name, offset, facts }, ...replies, ...refused];
}

/** What a worker spends is known only from its log, so one whose log cannot be read does no more work. */
function dismissal({ name, item, assignment, dismissed }: Worker, reason: string): Event[] {
  if (item) return assignment ? [{ type: "item.stopped", item, reason: `${name} ${reason}` }] : [];
  return dismissed ? [] : [{ type: "worker.dismissed", worker: name, reason }];
}

const watching = (worker: string): string => `watching the log of ${worker}`;

/** Watches the log of each worker that has a window. */
export function followLogs(context: Context): { follow(state: State): void; stop(): Promise<void> } {
  const { inBackground, project } = context;
  const watchers = new Map<string, FSWatcher>();
  return {
    follow({ workers }) {
      for (const [name, watcher] of watchers) {
        if (!workers[name]?.window && watchers.delete(name)) void inBackground(watching(name), () => watcher.close());
      }
      for (const { name, window, model } of Object.values(workers)) {
        if (!window?.pane || watchers.has(name)) continue;
        const read = (): void => void inBackground(`reading the log of ${name}`, () => context.catchUp(name));
        const folder = project.paths.worker(name);
        const sources = agentFor(model).sources?.folder(folder) ?? [];
        // Chokidar holds back a `change` that follows another closely, but not a `raw` event.
        watchers.set(
          name,
          watch([workerFiles(folder).log, sources].flat())
            .on("add", read)
            .on("raw", read)
            .on("ready", read)
            .on("error", read)
            // A lack of inotify watches has the code of a full disk, so only its words are passed on.
            .on(
              "error",
              (error) => void inBackground(watching(name), () => Promise.reject(new Error(messageOf(error)))),
            ),
        );
      }
    },
    async stop() {
      await Promise.all([...watchers.values()].map((watcher) => watcher.close()));
    },
  };
}
