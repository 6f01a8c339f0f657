import { milestonesOf } from "../../core/items/order.ts";
import type { State } from "../../core/state.ts";
import { sumUsage } from "../../core/usage.ts";
import type { Status } from "../shapes.ts";

export function milestonesView(state: State): Status["milestones"] {
  const members = Map.groupBy(Object.values(state.items), ({ issue }) => issue.milestone);
  return milestonesOf(state, Object.values(state.items)).map((name) => {
    const items = members.get(name) ?? [];
    return {
      name,
      pointed: name === state.pointed,
      paused: state.pausedMilestones.includes(name),
      total: items.length,
      closed: items.filter(({ status }) => status === "closed").length,
      costUsd: sumUsage(items.flatMap(({ spend }) => Object.values(spend))).usd,
    };
  });
}
