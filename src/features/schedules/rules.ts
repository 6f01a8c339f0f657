import type { Effect } from "../../core/effects.ts";
import { isUnderWay } from "../../core/lookup.ts";
import type { Timer } from "../../core/state.ts";
import { dueAfter, isDue, mayStartTimedWork } from "../../core/timers/rules.ts";
import { type FeatureRules, type Rule, start } from "../../core/world.ts";
import { schemas } from "./events.ts";
import { reducers } from "./state.ts";

/** Starts one run at a time: of those that are due, the one that ran longest ago. */
const runSchedules: Rule = (world) => {
  const { state, profile, now } = world;
  if (isUnderWay(state, "job")) return [];
  const lastRun = ({ last }: Timer): number => last?.startedAt ?? 0;
  const [timer] = state.timers
    .filter((one) => profile.schedule.some(({ name }) => name === one.name) && isDue(world, one))
    .sort((a, b) => lastRun(a) - lastRun(b));
  const entry = profile.schedule.find(({ name }) => name === timer?.name);
  if (!timer || !entry || !mayStartTimedWork(world)) return [];
  const { name, run, timeout, host = null } = entry;
  return start({ kind: "job", name, run, timeout, host, cause: timer.asked ?? "time", next: dueAfter(entry, now) });
};

const causes = {
  time: "as it was due",
  person: "as asked",
  push: "after a landing",
  "gate-green": "after green checks",
  idle: "as work ran out",
};

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  commandToRun: (timer) => `pipeline schedule ${timer}`,
  timers: ({ schedule }) => schedule,
  last: [runSchedules],

  describe(event, { effects }) {
    if (event.type === "schedule.asked") return [null, `schedule ${event.name} was asked to run now`];
    if (event.type === "effect.started" && event.effect.kind === "job")
      return [null, `schedule ${event.effect.name} started, ${causes[event.effect.cause]}`];
    if (event.type === "effect.done" && event.kind === "job")
      return [null, `schedule ${(effects[event.effect] as Effect<"job">).name} ${event.result.failure ?? "succeeded"}`];
  },
};
