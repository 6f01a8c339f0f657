import type { Profile } from "../../profile/schema.ts";
import type { Item } from "../item.ts";
import { prerequisites } from "../items/dependencies.ts";
import type { Chain, Round, State } from "../state.ts";
import type { Timing } from "../world.ts";

/** The name of the gate's timer. */
export const gateName = "gate";

export const gateEffects = ["chain", "gate", "push-chain"] as const;

export function gateTiming({ gate }: Profile): Timing {
  const { on, cron = on ? undefined : "0 2 * * *", zone, host, parts } = gate;
  return { name: gateName, on, cron, zone, host, run: ["the checks", ...parts.map(({ name }) => name)].join(", ") };
}

/** When an item joined the candidate, if it is still there with the commit that it joined with. */
export const joinedAt = ({ status, landed, stepRun: { joined }, tree }: Item): number | undefined =>
  status === "running" && !landed && joined?.head === tree?.change?.head ? joined?.seq : undefined;

/** The candidate's items as they would land: in the order in which they joined, but each after its prerequisites. */
export function membersOf(state: State, joinedBy = Infinity): Item[] {
  const members = new Set<Item>();
  const joined = Object.values(state.items)
    .filter((item) => joinedAt(item) !== undefined && Number(joinedAt(item)) <= joinedBy)
    .sort((a, b) => Number(joinedAt(a)) - Number(joinedAt(b)));
  for (let size = -1; size < members.size; ) {
    size = members.size;
    for (const item of joined) if (prerequisites(state, item).every((on) => members.has(on))) members.add(item);
  }
  return [...members];
}

export const tipOf = ({ base, links }: Chain): string => links.at(-1)?.sha ?? base;

/** A red tip is run a second time, as a red check is, before anything is blamed. */
export const isBisecting = ({ runs }: Round): boolean => runs.length >= 2 && runs[1]?.part !== null;
