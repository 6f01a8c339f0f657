import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { execute } from "../../src/api/execute.ts";
import { decideAll } from "../../src/core/decide.ts";
import { Refusal } from "../../src/errors.ts";
import { narrate } from "../../src/journal/sentences.ts";
import { validate } from "../../src/journal/validate.ts";
import { pathsIn } from "../../src/paths.ts";
import { apply, featureRules, plan } from "../../src/rules.ts";
import { intake } from "../../src/tracker/intake.ts";
import { capsOf } from "../../src/workers/caps.ts";
import { scratchFolder } from "../support/project.ts";
import { catchUp, closeByHand, findExits } from "./agents.ts";
import { perform } from "./effects.ts";
import { afterEvent, atRest } from "./promises.ts";
import { fileOnce, setOpen } from "./tracker.ts";

// The supervisor's loop, with the real journal checks, rules, caps and commands, on a simulated clock.

export class Crash extends Error {}

/** A crash can come before any line, so also between the events of one decision, or after an effect has happened. */
export function append(sim, events) {
  return events.map((event) => {
    if (sim.strikes("crash")) crash(sim);
    const line = JSON.stringify({ v: 1, seq: sim.state.seq + 1, at: new Date(sim.now).toISOString(), ...event });
    const stamped = JSON.parse(line);
    const before = sim.state;
    sim.journal.push(line);
    validate(stamped);
    narrate(sim.recent, stamped, before);
    sim.state = apply(before, [stamped]);
    if (event.type === "worker.abandoned") closeByHand(sim, event.worker);
    // Each assistant has a conversation of its own, under the same name.
    if (event.type === "manager.hired") sim.talks.delete("manager");
    afterEvent(sim, stamped, before);
    for (const part of sim.parts) part.afterEvent?.(sim, stamped, before);
    return stamped;
  });
}

function crash(sim) {
  sim.supervisor = null;
  sim.after(sim.pick([1000, 60_000, sim.claims ? 4 * 3_600_000 : 3_600_000]), () => boot(sim));
  throw new Crash();
}

export function boot(sim) {
  const inherited = new Set(Object.keys(sim.state.effects));
  sim.supervisor = { inherited, running: new Set(), waits: new Map(), wakeAt: Infinity, decidedAt: -1 };
  append(sim, [{ type: "supervisor.started", pid: 1 }]);
  for (const name of Object.keys(sim.state.workers)) catchUp(sim, name);
  readIssues(sim);
  findExits(sim);
}

const listing = ({ issues, absent }) => ({ issues: [...issues.values()], problems: {}, outside: absent });

export function readIssues(sim) {
  if (sim.supervisor) append(sim, intake(sim.state, listing(sim), { whole: true }));
}

export function turn(sim) {
  const { supervisor } = sim;
  if (!supervisor) return;
  if (supervisor.decidedAt !== sim.state.seq || supervisor.wakeAt <= sim.now) decide(sim);
  for (const part of sim.parts) part.afterTurn?.(sim);
}

function decide(sim) {
  const { supervisor } = sim;
  const shortage = () => (sim.now < sim.shortUntil ? "memory is short" : undefined);
  const next = decideAll(sim, (state) => plan(state, sim.profile, sim.now, { shortage }));
  assert(next.wakeAt > sim.now, "plan asks to be woken in the past");
  Object.assign(supervisor, { waits: next.waits, wakeAt: next.wakeAt, decidedAt: sim.state.seq });
  sim.caps = capsOf(sim.state, sim.profile, sim.now);
  atRest(sim, next);
  for (const effect of Object.values(sim.state.effects)) {
    if (supervisor.running.has(effect.id)) continue;
    supervisor.running.add(effect.id);
    perform(sim, effect);
  }
}

/** Runs a real command, and gives whether it was accepted. Nobody waits for what comes of it. */
export async function command(sim, name, input, caller = { kind: "person" }) {
  const host = {
    // A command that names an archived item reads the real archive, which is rebuilt from the journal.
    get paths() {
      const paths = pathsIn("pipeline.toml", scratchFolder());
      writeFileSync(paths.journal, `${sim.journal.join("\n")}\n`);
      return paths;
    },
    profile: sim.profile,
    features: featureRules,
    waits: sim.supervisor.waits,
    tracker: {
      list: () => listing(sim),
      add: (draft) => sim.issues.get(fileOnce(sim, draft)),
      note: (id, { close }) => close && setOpen(sim, id, false),
    },
    get state() {
      return sim.state;
    },
    append(events) {
      const stamped = append(sim, events);
      turn(sim);
      return stamped;
    },
    supervisor: { pid: 1, until: () => Promise.reject(new Refusal("The caller has left.")) },
  };
  try {
    await execute(host, name, input, caller);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
