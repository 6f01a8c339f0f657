import { atDailyCap } from "../budget.ts";
import type { Event } from "../events.ts";
import type { Item } from "../item.ts";
import { itemEffects } from "../lookup.ts";
import type { State, Timer } from "../state.ts";
import { whyNothingStarts } from "../steps/moves.ts";
import { gateTiming, joinedAt } from "../train/members.ts";
import { firstOf, type Rule, type Timing, type World } from "../world.ts";
import { nextTime } from "./cron.ts";
import { timerNamed } from "./state.ts";

/** The candidate's gate if there is one, and then the features' timers. */
export function timingsOf({ profile, features }: Pick<World, "profile" | "features">): Timing[] {
  const others = features.flatMap((feature) => feature.timers?.(profile) ?? []);
  return profile.run.land === "candidate" ? [gateTiming(profile), ...others] : others;
}

/** Keeps each due time in step with the profile. It is the first rule, so that a new timer misses no event. */
export const trackTimers: Rule = (world): Event[] => {
  const { state, now } = world;
  const timings = timingsOf(world);
  const gone = state.timers.find(({ name }) => !timings.some((timing) => timing.name === name));
  if (gone) return [{ type: "schedule.removed", name: gone.name }];
  return firstOf(timings, (timing) => {
    const timer = timerNamed(state, timing.name);
    if (timer?.when !== whenOf(timing)) return setAfter(timing, now);
    // A time that came during its own run is skipped, or a slow command would run without end.
    const { dueAt, last } = timer;
    const cameDuringRun = last && dueAt !== null && dueAt > last.startedAt && dueAt <= last.endedAt;
    return cameDuringRun ? setAfter(timing, last.endedAt) : [];
  });
};

/** It comes after the rules for items, so that all work that can move has moved. */
export const noticeIdleness: Rule = (world) =>
  world.state.worked && workRanOut(world) ? [{ type: "work.ran-out" }] : [];

/** What sets a timer off: its event, or its cron line and zone. */
export const whenOf = ({ on, cron, zone }: Timing): string => on ?? [cron, zone].filter(Boolean).join(" ");

export const dueAfter = ({ cron, zone }: Timing, after: number): number | null =>
  cron ? nextTime(cron, zone, after) : null;

/** The next due time, even if the state has not caught up with the profile. */
export function nextDue(state: State, timing: Timing, now: number): number | null {
  const timer = timerNamed(state, timing.name);
  return timer?.when === whenOf(timing) ? timer.dueAt : dueAfter(timing, now);
}

export const isDue = ({ due }: World, { asked, dueAt }: Timer): boolean =>
  asked !== null || (dueAt !== null && due(dueAt));

const setAfter = (timing: Timing, after: number): Event[] => [
  { type: "schedule.set", name: timing.name, when: whenOf(timing), dueAt: dueAfter(timing, after) },
];

/** Whether timed work may start. Waiting for the machine wakes the loop, but does not keep `run --until-idle` going. */
export const mayStartTimedWork = (world: World): boolean => !whyNothingStarts(world, { wait: world.due });

export function workRanOut(world: World): boolean {
  const { state } = world;
  if (!state.timers.some(({ when }) => when === "idle")) return false;
  const left = world.open.filter(
    (item) => (item.status === "running" || item.status === "queued") && joinedAt(item) === undefined,
  );
  // An item that waits for another item does not count: that one may be waiting for the gate, or for a person.
  const isRetrying = ({ status, stepRun }: Item): boolean => status === "running" && stepRun.failure !== null;
  const atWork = world.active.length + itemEffects(state).length + world.workedOnElsewhere.length;
  if (atWork > 0 || state.train.round?.atOnce || left.some(isRetrying)) return false;
  return left.length === 0 || (mayStartTimedWork(world) && !atDailyCap(world));
}
