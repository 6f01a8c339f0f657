import assert from "node:assert/strict";

const schedule = [
  { name: "timed", cron: "0 0,1 * * *", run: "true" },
  ...["push", "gate-green", "idle"].map((on) => ({ name: `on-${on}`, on, run: "true" })),
];

export const schedules = {
  isOn: ({ features }) => features.includes("schedules"),
  settings: { schedule },
  initial: () => ({ jobs: { hours: new Set(), pushIsOwed: false } }),

  effects: {
    job: {
      takes: 300_000,
      run: (sim) => ({ failure: sim.strikes("red") ? "exited with 1" : null, endedAt: sim.now, log: null }),
    },
  },

  async outside(sim) {
    if (sim.supervisor && sim.strikes("meddling")) await sim.command("run-now", { name: sim.pick(schedule).name });
  },

  afterEvent({ state, jobs }, { type, effect }, before) {
    if (state.pushed !== before.pushed) jobs.pushIsOwed = true;
    if (type !== "effect.started" || effect.kind !== "job") return;
    assert(!before.paused, `${effect.name} starts during a pause`);
    assert(!Object.values(before.effects).some(({ kind }) => kind === "job"), "two scheduled commands run at once");
    if (effect.name === "on-push") jobs.pushIsOwed = false;
    if (effect.cause !== "time") return;
    assert(!jobs.hours.has(effect.next), `${effect.name} runs twice for one time`);
    jobs.hours.add(effect.next);
  },

  whenQuiet: ({ jobs }) => assert(!jobs.pushIsOwed, "a landing never sets off its scheduled command"),

  dropRoutine({ timers }) {
    for (const timer of timers) timer.dueAt = null;
  },
};
