import assert from "node:assert/strict";
import { produce } from "immer";
import { emptyState, plan } from "../../src/rules.ts";
import { archive } from "./archive.ts";
import { features } from "./features/index.ts";
import { newGit } from "./git.ts";
import { lost } from "./lost.ts";
import { notifications } from "./notifications.ts";
import { agree, comeBy } from "./person.ts";
import { atEnd, newTruth, whenQuiet } from "./promises.ts";
import { diceFor, profileFor } from "./scenario.ts";
import { append, boot, Crash, command, readIssues, turn } from "./supervisor.ts";
import { addIssue, tracker } from "./tracker.ts";

const minute = 60_000;

export function newSimulation(scenario) {
  const parts = [tracker, notifications, lost, archive, ...features].filter(({ isOn }) => isOn(scenario));
  const sim = {
    ...diceFor(scenario),
    parts,
    profile: profileFor(scenario, parts),
    // Close to midnight, so that many histories cross a day.
    now: new Date(2027, 0, 15, 23).getTime(),
    agenda: [],
    after(delay, task) {
      const at = sim.now + delay;
      sim.agenda.splice(sim.agenda.findLastIndex((other) => other.at <= at) + 1, 0, { at, task });
    },
    append: (events) => append(sim, events),
    command: (name, input, caller) => command(sim, name, input, caller),
    readIssues: () => readIssues(sim),
    state: emptyState(),
    journal: [],
    supervisor: null,
    caps: null,
    git: newGit(),
    recent: [],
    tried: new Set(),
    agents: new Map(),
    talks: new Map(),
    /** By assignment: the issue's body as its brief gave it. */
    briefs: new Map(),
    down: {},
    shortUntil: 0,
    truth: newTruth(),
  };
  return Object.assign(sim, ...parts.map(({ initial }) => initial()));
}

/** Hours of faults; then calm, with nobody there; then a person who agrees to everything. */
export async function live(sim, { issues }) {
  sim.after(0, () => boot(sim));
  for (const [index, issue] of issues.entries())
    sim.after(issue.minute * minute, () => addIssue(sim, `${index + 1}`, issue));
  for (let times = 0; times < 24; times++) sim.after(sim.upTo((times < 16 ? 30 : 180) * minute), () => comeBy(sim));
  await run(sim, sim.now + 180 * minute);

  sim.calm();
  await run(sim);
  await command(sim, "resume", {});
  await command(sim, "point", {});
  await run(sim);
  whenQuiet(sim);

  const isOpen = ({ status }) => status !== "closed";
  for (let rounds = 0; rounds < 40 && Object.values(sim.state.items).some(isOpen); rounds++) {
    await agree(sim);
    turn(sim);
    await run(sim);
    whenQuiet(sim);
  }
  atEnd(sim);
}

/** Leases and cron times never end, so the pipeline is at rest once nothing else would wake it. */
function isOnlyRoutineLeft({ agenda, parts, state, profile, now, shortUntil }) {
  if (agenda.length > 0 || now < shortUntil || !parts.some(({ dropRoutine }) => dropRoutine)) return false;
  const without = produce(state, (draft) => {
    for (const { dropRoutine } of parts) dropRoutine?.(draft);
  });
  return plan(without, profile, now).wakeAt === Infinity;
}

/** Moves the clock from one happening to the next, until there is none. */
export async function run(sim, until = Infinity) {
  for (let steps = 0; ; steps++) {
    assert(steps < 50_000, "the pipeline never comes to rest");
    const at = Math.min(sim.agenda[0]?.at ?? Infinity, sim.supervisor?.wakeAt ?? Infinity);
    if (at === Infinity || at > until || (until === Infinity && isOnlyRoutineLeft(sim))) return;
    sim.now = at;
    try {
      if (sim.agenda[0]?.at === at) await sim.agenda.shift().task();
      turn(sim);
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
    }
  }
}
