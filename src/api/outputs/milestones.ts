import { milestonesOf } from "../../core/items/order.ts";
import type { State } from "../../core/state.ts";
import { sumUsage } from "../../core/usage.ts";
import type { Status } from "../shapes.ts";

export function milestonesView(state: State): Status["milestones"] {
  const members = Map.groupBy(Object.values(state.items), ({ issue }) => issue.milestone);
  return milestonesOf(state, Object.values(state.items)).map((name) => {
    const items = members.get(name) ?? [];
    const { closed = 0, usd = 0 } = state.archive.milestones.find((total) => total.name === name) ?? {};
    return {
      name,
      pointed: name === state.pointed,
      paused: state.pausedMilestones.includes(name),
      total: closed + items.length,
      closed: closed + items.filter(({ status }) => status === "closed").length,
      costUsd: usd + sumUsage(items.flatMap(({ spend }) => Object.values(spend))).usd,
    };
  });
}
