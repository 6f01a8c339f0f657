import type { Item } from "../item.ts";
import { currentChecks, get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import { enter, markReverted } from "./state.ts";

/** What a person does to an item's commit: rewords it, edits it, or has it undone. */
export const byHandReducers: Reducers = {
  on: {
    // The command has checked the new message, and the files are the same, so the checks stand.
    "item.reworded"(state, { item: id, subject, body, tree }) {
      const item = get(state.items, id);
      const run = currentChecks(item);
      if (run && tree.change) item.checks[tree.change.head] = { ...run, sha: tree.change.head };
      item.tree = tree;
      if (item.done) Object.assign(item.done, { subject, summary: body, byPerson: true });
    },

    "item.amended"(state, { item: id, tree, step, reviewedFor }, at) {
      const item = get(state.items, id);
      enter(state, item, "running", at);
      const ownEdit: Item["ownEdit"] = { patch: tree.change?.patch as string, reviewedFor };
      Object.assign(item, { tree, step, ownEdit, note: null, retries: {}, voided: item.verdicts.length });
      if (item.through?.passed) item.through = null;
    },
  },

  onEffect: {
    resolve: {
      // This comes before the tracker opens the issue again, which would otherwise queue it.
      started(state, effect) {
        const { reverts, id } = get(state.items, effect.item);
        const undone = reverts && state.items[reverts.item];
        if (!reverts || (undone && undone.status !== "closed")) return;
        if (undone) markReverted(undone, id);
        if (!undone?.issue.open) state.reverted = { ...state.reverted, [reverts.item]: id };
      },
    },
  },
};
