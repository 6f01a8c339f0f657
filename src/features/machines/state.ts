import type { Item } from "../../core/item.ts";
import { get } from "../../core/lookup.ts";
import type { Reducers } from "../../core/reducers.ts";

export const reducers: Reducers = {
  on: {
    "claim.seen"(state, { item: id, claim, inherited }, at) {
      const item = get(state.items, id);
      const wasAtWork = item.claim?.ours && item.step !== null && item.status !== "closed";
      if (claim.ours) item.ownership = "reserved";
      else if (wasAtWork) item.ownership = "taken-over";
      else if (item.ownership === "reserved") delete item.ownership;
      item.claim = { ...claim, seenAt: at };
      if (!inherited) return;
      item.published = inherited.published;
      item.tree = inherited.tree ?? item.tree;
      if (!inherited.landed) return;
      item.landed = { sha: inherited.landed.sha, at };
      item.done = { summary: "", residue: inherited.landed.residue, model: "", worker: "" };
    },
    "item.retried": (state, { item, by }) => void (by || forgetOthersClaim(get(state.items, item))),
    "item.picked": (state, { item }) => forgetOthersClaim(get(state.items, item)),
  },
};

/** When a person asks for an item, another supervisor's claim on it is read again at once. */
function forgetOthersClaim(item: Item): void {
  if (item.claim?.ours) return;
  delete item.claim;
  delete item.ownership;
}
