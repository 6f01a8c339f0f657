import { beginLanding, markLanded } from "../../core/items/results.ts";
import { get } from "../../core/lookup.ts";
import type { Reducers } from "../../core/reducers.ts";

export const reducers: Reducers = {
  on: {
    "pull.seen"(state, { item: id, pull }, at) {
      const item = get(state.items, id);
      if (pull.ci && pull.ci.sha !== item.pull?.ci?.sha) item.ciSince = at;
      if (pull.hold && pull.hold !== item.pull?.hold) item.holdSince = at;
      item.pull = { ...pull };
      if (pull.merge && !item.landed) markLanded(state, id, { sha: pull.merge, at, head: pull.head });
    },
    "ci.overdue"(state, { item, sha }) {
      get(state.items, item).ciOverdue = sha;
    },
    // A person who retries may have mended these since they were seen, so they are read afresh.
    "item.retried"(state, { item: id, by }) {
      const item = get(state.items, id);
      if (by || !item.pull) return;
      if (item.pull.state === "closed") delete item.pull;
      else item.pull.foreign = null;
    },
  },
  onEffect: { merge: { started: (state, effect) => beginLanding(state, effect, [effect.item]) } },
};
