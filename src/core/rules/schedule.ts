import type { ScheduleEntry } from "../../profile/schedule.ts";
import type { Profile } from "../../profile/schema.ts";
import { scheduled } from "../apply/schedule.ts";
import { gateName, joinedAt } from "../candidate.ts";
import { nextTime } from "../cron.ts";
import type { Event } from "../events.ts";
import type { Item } from "../item.ts";
import { isUnderWay, itemEffects } from "../lookup.ts";
import { capToday, spentToday } from "../money.ts";
import type { Scheduled } from "../state.ts";
import { heldBack } from "../steps/moves.ts";
import { firstOf, type Rule, start, type World } from "../world.ts";

type Timed = Omit<ScheduleEntry, "timeout">;

/** The profile's entries, after the candidate's gate if there is one. */
export function scheduleOf({ run, gate, schedule }: Profile): Timed[] {
  if (run.land !== "candidate") return schedule;
  const { on, cron = on ? undefined : "0 2 * * *", zone, host, parts } = gate;
  const runs = ["the checks", ...parts.map(({ name }) => name)].join(", ");
  return [{ name: gateName, on, cron, zone, host, run: runs }, ...schedule];
}

/** Keeps each entry's due time in step with the profile. It comes first, so that a new entry misses no event. */
export const trackSchedules: Rule = ({ state, profile, now }): Event[] => {
  const entries = scheduleOf(profile);
  const gone = state.schedules.find(({ name }) => !entries.some((entry) => entry.name === name));
  if (gone) return [{ type: "schedule.removed", name: gone.name }];
  return firstOf(entries, (entry) => {
    const known = scheduled(state, entry.name);
    if (known?.when !== whenOf(entry)) return setAfter(entry, now);
    // A time that came during its own run is skipped, or a slow entry would run without end.
    const { dueAt, last } = known;
    return last && dueAt !== null && dueAt > last.startedAt && dueAt <= last.endedAt
      ? setAfter(entry, last.endedAt)
      : [];
  });
};

/** Starts one run at a time. It comes last, so that all work that can move has moved. */
export const runSchedules: Rule = (world): Event[] => {
  const { state, profile, now } = world;
  if (state.worked && workRanOut(world)) return [{ type: "work.ran-out" }];
  if (isUnderWay(state, "job")) return [];
  const lastRun = ({ last }: Scheduled): number => last?.startedAt ?? 0;
  const [known] = state.schedules
    .filter((one) => profile.schedule.some(({ name }) => name === one.name) && isDue(world, one))
    .sort((a, b) => lastRun(a) - lastRun(b));
  const entry = profile.schedule.find(({ name }) => name === known?.name);
  if (!known || !entry || isHeld(world)) return [];
  const { name, run, timeout, host = null } = entry;
  return start({ kind: "job", name, run, timeout, host, cause: known.asked ?? "time", next: dueAfter(entry, now) });
};

/** What makes an entry run: its event, or its time and zone. */
export const whenOf = ({ on, cron, zone }: Timed): string => on ?? [cron, zone].filter(Boolean).join(" ");

export const dueAfter = ({ cron, zone }: Timed, after: number): number | null =>
  cron ? nextTime(cron, zone, after) : null;

export const isDue = ({ due }: World, { asked, dueAt }: Scheduled): boolean =>
  asked !== null || (dueAt !== null && due(dueAt));

const setAfter = (entry: Timed, after: number): Event[] => [
  { type: "schedule.set", name: entry.name, when: whenOf(entry), dueAt: dueAfter(entry, after) },
];

/** A schedule that waits for the machine wakes the loop, but is no reason for `run --until-idle` to stay. */
export const isHeld = (world: World): boolean => Boolean(heldBack(world, { wait: world.due }));

export function workRanOut(world: World): boolean {
  const { state, profile, now } = world;
  if (!state.schedules.some(({ when }) => when === "idle")) return false;
  const left = world.open.filter(
    (item) => (item.status === "running" || item.status === "queued") && joinedAt(item) === undefined,
  );
  // An item that waits for another item is no work in hand: that one may be waiting for the gate, or for a person.
  const inHand = ({ status, stepRun, pull }: Item): boolean => status === "running" && Boolean(stepRun.failure ?? pull);
  if (world.active.length > 0 || itemEffects(state).length > 0 || left.some(inHand)) return false;
  if (left.length === 0) return true;
  return !isHeld(world) && spentToday(state, now) < capToday(state, profile.budget.daily_usd, now);
}
