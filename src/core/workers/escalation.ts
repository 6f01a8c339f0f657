import { overWorkerCap } from "../budget.ts";
import type { Event } from "../events.ts";
import type { Item } from "../item.ts";
import { get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import type { World } from "../world.ts";
import { nextStronger } from "./models.ts";

/** Has the next model of `run.escalate` take over a writer's task, if one is left. `reason` is what it will be told. */
export function escalate({ profile }: World, item: Item, task: string, reason: string): Event[] | undefined {
  const from = item.writers.at(-1);
  const to = nextStronger(profile, item, task);
  if (!from || !to || item.escalatedFrom.includes(from)) return;
  return [{ type: "item.escalated", item: item.id, task, from, to, reason }];
}

/** Escalates an item whose latest writer has used its allowance for a task. */
export function escalateAtCap(world: World, item: Item, task: string): Event[] | undefined {
  const model = item.writers.at(-1);
  const capped = model && overWorkerCap(world.profile, item, { task, model });
  return capped ? escalate(world, item, task, `it ${capped}`) : undefined;
}

export const escalationReducers: Reducers = {
  on: {
    "item.escalated"(state, { item: id, task, from, reason }) {
      const item = get(state.items, id);
      const { handedOver } = item.stepRun;
      item.escalatedFrom.push(from);
      item.retries = {};
      item.reworked = true;
      const summary = item.done && `Its last summary: ${item.done.summary}`;
      handedOver[task] = [`${from} could not finish: ${reason}.`, summary, handedOver[task]].filter(Boolean).join("\n");
    },
  },
};
