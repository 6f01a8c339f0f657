import type { Paths } from "../paths.ts";
import type { Caller, Input, Name, Output } from "./commands.ts";
import type { Item, Sentence, Status } from "./shapes.ts";
import { ask, NoSupervisor, send } from "./socket.ts";

/** The way to the command table. */
export type Client = {
  /** Calls the supervisor or, when none runs, does the work in this process. */
  call<N extends Name>(command: N, input: Input<N>): Promise<Output<N>>;
  /** Gives the status at each change, with the sentences that are new. Gives the way to stop. */
  watch(each: (status: Status, sentences: Sentence[]) => void, lost: (why: Error) => void): () => void;
};

/** What `watch` sends: of the items, only those that changed. The first update holds them all. `news` is the log's. */
export type Update = { status: Status; gone: string[]; news: Sentence[] };

export const clientFor = (paths: Paths, caller: Caller = { kind: "person" }): Client => ({
  async call(command, input) {
    for (const began = Date.now(); ; ) {
      try {
        const output = await ask(paths.socket, command, input, caller);
        if (command === "show" || command === "evidence") return { ...newInDetail, ...(output as object) } as never;
        return command === "status" ? (completed(output as Status) as never) : output;
      } catch (error) {
        if (!(error instanceof NoSupervisor)) throw error;
      }
      const { callOffline } = await import("./offline.ts");
      const done = await callOffline(paths, command, input, caller, began);
      if (done) return done.output as never;
    }
  },

  watch(each, lost) {
    const items = new Map<string, Item>();
    const take = ({ status, gone, news }: Update): void => {
      for (const id of gone) items.delete(id);
      for (const item of status.items) items.set(item.id, item);
      each({ ...completed(status), items: [...items.values()] }, news);
    };
    return send(paths.socket, { command: "watch" }, (update) => take(update as Update), lost);
  },
});

/** What a supervisor of version 0.1.0 leaves out of an item's detail. */
const newInDetail = { residue: null, leftOut: [], refusedHosts: [], proof: null };

/** A supervisor of version 0.1.0, which may still run after an upgrade, sends no problems, and options with no action. */
function completed(status: Status): Status {
  if (status.problems) return status;
  const queue = status.queue.map((entry) => ({
    ...entry,
    choices: entry.options.map((label) => ({ label, action: "reply" as const })),
  }));
  return { ...status, problems: [], queue };
}
