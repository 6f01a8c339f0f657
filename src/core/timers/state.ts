import type { Reducers } from "../reducers.ts";
import type { State, Timer } from "../state.ts";
import type { Trigger } from "./triggers.ts";

export const timerReducers: Reducers = {
  on: {
    "schedule.set"(state, { name, when, dueAt }) {
      const timer = timerNamed(state, name);
      if (timer) Object.assign(timer, { when, dueAt });
      else state.timers.push({ name, when, dueAt, asked: null, last: null });
    },
    "schedule.removed"(state, { name }) {
      state.timers = state.timers.filter((other) => other.name !== name);
    },
    "schedule.asked": (state, { name }) => updateTimer(state, name, { asked: "person" }),
    "work.ran-out"(state) {
      state.worked = false;
      fireTimers(state, "idle");
    },
  },
};

export const timerNamed = (state: State, name: string): Timer | undefined =>
  state.timers.find((other) => other.name === name);

/** Asks for one run of each timer that waits for an event, however often that comes before the run starts. */
export function fireTimers(state: State, trigger: Trigger): void {
  for (const timer of state.timers) if (timer.when === trigger) timer.asked ??= trigger;
}

/** The timer may have left the profile since its run began. */
export function updateTimer(state: State, name: string, changes: Partial<Timer>): void {
  Object.assign(timerNamed(state, name) ?? {}, changes);
}
