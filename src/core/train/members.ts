import type { Profile } from "../../profile/schema.ts";
import { landGrant } from "../evidence.ts";
import type { Item } from "../item.ts";
import { prerequisites } from "../items/dependencies.ts";
import { underWay } from "../lookup.ts";
import type { Chain, Round, State } from "../state.ts";
import type { Timing, World } from "../world.ts";

/** The name of the timer of a train that leaves on a schedule. */
export const gateName = "gate";
export const gateEffects = ["chain", "gate", "push-chain"] as const;

export const isScheduled = ({ run }: Profile): boolean => run.land === "candidate";

export function gateTiming({ gate }: Profile): Timing {
  const { on, cron = on ? undefined : "0 2 * * *", zone, host, parts } = gate;
  return { name: gateName, on, cron, zone, host, run: ["the checks", ...parts.map(({ name }) => name)].join(", ") };
}

/** When an item boarded, if it is still there with the commit that it boarded with. */
export const joinedAt = ({ status, landed, stepRun: { joined }, tree }: Item): number | undefined =>
  status === "running" && !landed && joined?.head === tree?.change?.head ? joined?.seq : undefined;

/** The train's items as they would land: in the order in which they boarded, but each after its prerequisites. */
export function membersOf(state: State, mayGo: (item: Item) => boolean = () => true): Item[] {
  const members = new Set<Item>();
  const joined = Object.values(state.items)
    .filter((item) => joinedAt(item) !== undefined && mayGo(item))
    .sort((a, b) => Number(joinedAt(a)) - Number(joinedAt(b)));
  for (let size = -1; size < members.size; ) {
    size = members.size;
    for (const item of joined) if (prerequisites(state, item).every((on) => members.has(on))) members.add(item);
  }
  return [...members];
}

export const tipOf = ({ base, links }: Chain): string => links.at(-1)?.sha ?? base;

export const isBisecting = ({ runs }: Round): boolean => runs.some(({ part, inputs }) => part !== null && inputs);

export const isApprovedByHand = ({ approved, tree }: Item): boolean =>
  approved.includes(landGrant(tree?.change?.patch));

/** Whether the whole suite runs on other machines than this one. */
export const suiteRunsElsewhere = ({ checks }: Profile): boolean => checks.on !== "local";

/** Whether another whole suite may start. Quick checks have slots of their own, so they never wait for one. */
export function hasSlotForSuite({ state, profile }: World): boolean {
  const running = underWay(state, "gate", "check").filter((effect) => effect.kind === "gate" || effect.whole);
  return running.length < Math.max(profile.checks.slots, suiteRunsElsewhere(profile) ? 3 : 1);
}
