import type { Entry } from "../../core/entry.ts";
import { get } from "../../core/lookup.ts";
import { closeEntry, notifyOfEntry } from "../../core/queue/state.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";
import { addMessage, newWorker } from "../../core/workers/state.ts";
import { manager } from "./events.ts";

export const reducers: Reducers = {
  on: {
    "manager.hired"(state, { model }, at) {
      state.workers[manager] = newWorker({ name: manager, role: manager, model, writes: false }, at);
    },

    // The next manager is asked what this one had not answered.
    "worker.dismissed"(state, { worker }) {
      if (worker !== manager) return;
      for (const entry of Object.values(state.queue)) if (entry.manager === "asked") delete entry.manager;
    },

    "manager.asked"(state, { entry }) {
      get(state.queue, entry).manager = "asked";
      addMessage(state, manager, { entry });
    },

    "manager.passed"(state, { entry: id, reason }, at) {
      const entry = get(state.queue, id);
      if (entry.request) entry.text += `\n\nThe model ${reason}.`;
      if (entry.held) notifyOfEntry(state, entry, at);
      Object.assign(entry, { manager: "over", held: false });
      for (const { id: message, body, rings } of Object.values(state.messages))
        if ("entry" in body && body.entry === id && rings === 0) delete state.messages[message];
    },

    "manager.settled": (state, { entry, answer, ruling }) =>
      closeEntry(state, get(state.queue, entry), { answer, by: { role: manager, citing: ruling } }),

    "manager.advised"(state, { entry: id, action, reason }) {
      const entry = get(state.queue, id);
      entry.text += `\n\nThe manager recommends: ${action}. ${reason}`;
      entry.manager = "over";
    },
  },
};

/** A stop that a person or another supervisor caused needs no explaining. */
export const isUnexplainedStop = (state: State, entry: Entry): boolean =>
  entry.type === "stopped" && !entry.external && get(state.items, entry.item as string).issue.open;
