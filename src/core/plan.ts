import type { Profile } from "../profile/schema.ts";
import { archiveOldRecords } from "./archive/rules.ts";
import { outOfMoney } from "./budget.ts";
import type { Event } from "./events.ts";
import { writeBack } from "./issues/write-back.ts";
import { adoptLostWork } from "./items/lost.ts";
import { reportCycle } from "./items/readiness.ts";
import { advanceItems } from "./items/rules.ts";
import { cleanUp, mergeDefaultBranch } from "./items/upkeep.ts";
import { get } from "./lookup.ts";
import { sendNotifications } from "./queue/notifications.ts";
import { announceCap, flagOverBudget, flagStuck, reportLongFailures, tendQueue } from "./queue/rules.ts";
import { voidStaleEvidence } from "./stale.ts";
import type { State } from "./state.ts";
import { noticeIdleness, trackTimers } from "./timers/rules.ts";
import { runTrain } from "./train/rules.ts";
import { deliverMessages } from "./workers/messages.ts";
import { noticeOutages } from "./workers/model-errors.ts";
import { noteRecovery } from "./workers/outages.ts";
import { watchWorkers } from "./workers/watchdog.ts";
import { manageWindows } from "./workers/windows.ts";
import { type Circumstances, type FeatureRules, firstOf, type World } from "./world.ts";

export type Plan = {
  /** The next decision. Apply it and plan again, until there is none. */
  events: Event[];
  /** The name of the rule that made it. */
  rule: string;
  /** Why each item that is not moving waits. Complete once there are no events. */
  waits: Map<string, string>;
  /** When a rule's time comes. */
  wakeAt: number;
  /** Whether something will go on by itself after a delay. */
  backingOff: boolean;
};

export type Planner = (state: State, profile: Profile, now: number, circumstances?: Circumstances) => Plan;

/** How long a rule that went round in a circle is left out. */
const suspension = 600_000;

/** Gives the function that decides what happens next: one decision at a time, so each rule sees what the last left. */
export function planner(features: FeatureRules[]): Planner {
  const everyRule = [
    trackTimers,
    sendNotifications,
    noteRecovery,
    noticeOutages,
    ...features.flatMap(({ first = [] }) => first),
    adoptLostWork,
    voidStaleEvidence,
    deliverMessages,
    watchWorkers,
    announceCap,
    tendQueue,
    reportLongFailures,
    reportCycle,
    flagStuck,
    flagOverBudget,
    mergeDefaultBranch,
    advanceItems,
    manageWindows,
    writeBack,
    cleanUp,
    archiveOldRecords,
    runTrain,
    noticeIdleness,
    ...features.flatMap(({ last = [] }) => last),
  ];
  const inCommand = [
    ...features.flatMap(({ inCommand = [] }) => inCommand),
    adoptLostWork,
    voidStaleEvidence,
    advanceItems,
    runTrain,
    cleanUp,
  ];

  return (state, profile, now, circumstances = {}) => {
    const result: Plan = { events: [], rule: "", waits: new Map(), wakeAt: Infinity, backingOff: false };
    const world = worldOf({ state, profile, features, now, ...circumstances }, result);
    result.events = firstOf(circumstances.only === undefined ? everyRule : inCommand, (rule) => {
      result.rule = `the rule ${rule.name}`;
      const problem = state.problems[result.rule];
      if (!problem) return rule(world);
      return world.due(problem.since + suspension) ? [{ type: "task.recovered", task: result.rule }] : [];
    });
    return result;
  };
}

function worldOf(given: Circumstances & Pick<World, "state" | "profile" | "features" | "now">, result: Plan): World {
  const { state, now } = given;
  const items = Object.values(state.items);
  const open = items.filter(({ status }) => status !== "closed");
  let money: { reason?: string } | undefined;
  const world: World = {
    ...given,
    items,
    open,
    holding: open.filter(({ holdsFiles }) => holdsFiles),
    active: Object.values(state.assignments).filter(
      ({ parked, item }) => !parked && get(state.items, item).status === "running",
    ),
    get outOfMoney() {
      money ??= { reason: outOfMoney(world) };
      return money.reason;
    },
    due(at) {
      if (at > now) result.wakeAt = Math.min(result.wakeAt, at);
      return at <= now;
    },
    backedOff(until) {
      result.backingOff ||= until > now;
      return world.due(until);
    },
    waits: result.waits,
    inLine: [],
    workedOnElsewhere: [],
  };
  return world;
}

/** Whether nothing can move without a person. */
export function isIdle(state: State, { events, backingOff }: Plan): boolean {
  const working = Object.values(state.workers).some((worker) => worker.busy);
  return events.length === 0 && !backingOff && !working && Object.keys(state.effects).length === 0;
}
