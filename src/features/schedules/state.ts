import type { Reducers } from "../../core/reducers.ts";
import { updateTimer } from "../../core/timers/state.ts";

export const reducers: Reducers = {
  onEffect: {
    job: {
      // The intent itself moves the due time on, so that no crash can come between the two.
      started: (state, { name, next }) => updateTimer(state, name, { asked: null, dueAt: next }),
      done: (state, { name, since }, result) => updateTimer(state, name, { last: { ...result, startedAt: since } }),
      failed(state, { name, since }, { error, at }) {
        const last = { failure: `could not run: ${error}`, startedAt: since, endedAt: at, log: null };
        updateTimer(state, name, { last });
      },
    },
  },
};
