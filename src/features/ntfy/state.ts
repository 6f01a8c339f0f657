import type { Entry } from "../../core/entry.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";

export const reducers: Reducers = {
  on: {
    "ntfy.tapped"(state, { entry: id, message }) {
      const entry = state.queue[id];
      if (entry) entry.refusedTaps = [...(entry.refusedTaps ?? []), message];
    },
  },
  onEffect: {
    ntfy: {
      done(state, { entry: id, topic, commit, again }) {
        const entry = state.queue[id];
        if (entry) entry.sent = { topic, commit, again };
      },
    },
  },
};

/** The commit that an answer to an entry would be about. */
export const commitOf = ({ items }: State, { item, choices }: Entry): string | null =>
  (choices.length > 0 && items[item ?? ""]?.tree?.change?.head) || null;
