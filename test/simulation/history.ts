import assert from "node:assert/strict";
import { emptyState } from "../../src/rules.ts";
import { newGit } from "./git.ts";
import { agree, fileIssue, visit } from "./person.ts";
import { atEnd, newTruth, whenQuiet } from "./promises.ts";
import { diceFor, profileFor } from "./scenario.ts";
import { append, boot, Crash, command, readIssues, turn } from "./supervisor.ts";

const minute = 60_000;

export function newSimulation(scenario) {
  const sim = {
    ...diceFor(scenario),
    profile: profileFor(scenario),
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
    issues: new Map(),
    agents: new Map(),
    talks: new Map(),
    down: {},
    shortUntil: 0,
    truth: newTruth(),
  };
  return sim;
}

/** Hours of faults; then calm, with nobody there; then a person who agrees to everything. */
export async function live(sim, { issues }) {
  sim.after(0, () => boot(sim));
  for (const [index, issue] of issues.entries())
    sim.after(issue.minute * minute, () => fileIssue(sim, `${index + 1}`, issue));
  for (let visits = 0; visits < 24; visits++) sim.after(sim.upTo((visits < 16 ? 30 : 180) * minute), () => visit(sim));
  await run(sim, sim.now + 180 * minute);

  sim.calm();
  await run(sim);
  await command(sim, "resume", {});
  await command(sim, "point", {});
  await run(sim);
  whenQuiet(sim);

  const isOpen = ({ status }) => status !== "closed";
  for (let rounds = 0; rounds < 20 && Object.values(sim.state.items).some(isOpen); rounds++) {
    await agree(sim);
    turn(sim);
    await run(sim);
    whenQuiet(sim);
  }
  atEnd(sim);
}

/** Moves the clock from one happening to the next, until there is none. */
async function run(sim, until = Infinity) {
  for (let steps = 0; ; steps++) {
    assert(steps < 50_000, "the pipeline never comes to rest");
    const at = Math.min(sim.agenda[0]?.at ?? Infinity, sim.supervisor?.wakeAt ?? Infinity);
    if (at === Infinity || at > until) return;
    sim.now = at;
    try {
      if (sim.agenda[0]?.at === at) await sim.agenda.shift().task();
      turn(sim);
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
    }
  }
}
