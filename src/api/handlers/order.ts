import { inOrder, milestonesOf, placeOf } from "../../core/items/order.ts";
import { Mistake, Refusal } from "../../errors.ts";
import type { Handlers } from "../host.ts";

export const orderHandlers: Handlers<"next" | "point"> = {
  next({ state, profile, waits }) {
    const queued = Object.values(state.items).filter(({ status }) => status === "queued");
    return inOrder(state, profile, queued).map((item) => ({
      id: item.id,
      title: item.issue.title,
      because: placeOf(state, profile, item),
      waits: waits.get(item.id) ?? null,
    }));
  },

  point(host, { milestone: named, pause }) {
    if (named === undefined && pause) throw new Mistake("Name the milestone to pause.");
    const known = milestonesOf(host.state, Object.values(host.state.items));
    const milestone = named === undefined ? null : known.find((name) => name.toLowerCase() === named.toLowerCase());
    if (milestone === undefined)
      throw new Refusal(
        `No item has the milestone "${named}". ${known.length > 0 ? `There are: ${known.join(", ")}.` : "None has one."}`,
      );
    host.append([
      milestone && pause ? { type: "milestone.paused", milestone } : { type: "milestone.pointed", milestone },
    ]);
    return {
      outcome: !milestone
        ? "milestones go in their own order"
        : pause
          ? `nothing new starts in ${milestone}`
          : `${milestone} goes first`,
    };
  },
};
