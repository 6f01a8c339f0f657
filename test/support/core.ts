import { execute } from "../../src/api/execute.ts";
import { statusOf } from "../../src/api/outputs/status.ts";
import { decideAll } from "../../src/core/decide.ts";
import { failureEvent } from "../../src/core/failures.ts";
import { checkInputs, trainInputs } from "../../src/core/inputs.ts";
import { narrate } from "../../src/journal/sentences.ts";
import { validate } from "../../src/journal/validate.ts";
import { apply, emptyState, featureRules, plan } from "../../src/rules.ts";
import { parseIssue } from "../../src/tracker/markdown.ts";
import { effectTable } from "../../supervisor/effects/table.ts";
import { profileOf } from "./profile.ts";

/** The real rules, with a journal in memory. The test moves the clock and ends the effects. */
export function makeRun({ planner = plan, settings = {} } = {}) {
  const run = {
    state: emptyState(),
    profile: profileOf(settings),
    now: Date.now(),
    recent: [],
    events: [],

    append(events) {
      for (const event of events) {
        const stamped = { v: 1, seq: run.state.seq + 1, at: new Date(run.now).toISOString(), ...event };
        validate(stamped);
        narrate(run.recent, stamped, run.state);
        run.state = apply(run.state, [stamped]);
        run.events.push(stamped);
      }
    },
    decide: () => decideAll(run, (state) => planner(state, run.profile, run.now)),
    record(...events) {
      run.append(events);
      return run.decide();
    },
    wait(time) {
      run.now += time;
      return run.decide();
    },

    issue: (id) => parseIssue(id, `# Issue ${id}`).issue,
    file: (id) => run.record({ type: "issue.seen", issue: run.issue(id) }),
    open: (kind) => Object.values(run.state.effects).find((effect) => effect.kind === kind),
    finish: (kind, result = null) => run.record({ type: "effect.done", effect: run.open(kind).id, kind, result }),
    fail(kind, error, { passing = false } = {}) {
      const failure = { error, passing, at: run.now };
      return run.record(failureEvent(run.state, run.open(kind), effectTable[kind].onFailure, failure));
    },
    logged: (worker, ...facts) => run.record({ type: "worker.logged", worker, offset: run.state.seq, facts }),

    log: () => run.recent.map(({ text }) => text),
    notices: () => Object.values(run.state.queue).flatMap(({ kind, text }) => (kind === "notice" ? text : [])),
    status: () => statusOf(host()),
    call: (name, input) => execute(host(), name, input, { kind: "person" }),
  };
  function host() {
    const { waits } = run.decide();
    const { state, profile, append } = run;
    return { state, profile, append, waits, features: featureRules, supervisor: { pid: 1 } };
  }
  return run;
}

/** A run in which coder-1 is in the middle of a turn on #1. */
export function runWithBusyCoder(settings) {
  const run = makeRun({ settings });
  run.file("1");
  run.finish("prepare", { tree: { base: "base", work: "base", change: null } });
  run.finish("open", { pane: "%1", pid: 1 });
  run.logged("coder-1", { kind: "ready" });
  deliver(run, "coder-1");
  return run;
}

export function deliver(run, worker) {
  const { message } = run.open("ring");
  run.finish("ring");
  run.logged(worker, { kind: "delivered", message });
}

function endAssignment(run, ending) {
  const [{ id }] = Object.values(run.state.assignments);
  run.record({ type: "assignment.ended", assignment: id, ending });
}

/** The coder of #1 hands in a tree, and the checks run on it. They are red if there is a `failure`. */
export function handInTree(run, tree, failure = null) {
  endAssignment(run, { kind: "done", summary: "Tried.", residue: null });
  run.finish("collect", { tree });
  run.finish("check", {
    sha: tree.change.head,
    inputs: checkInputs({ profile: run.profile, features: featureRules }, run.state.items[1]),
    exact: true,
    holds: [],
    rungs: [{ name: "tests", result: failure ? "red" : "green", ms: 1, log: null, note: null }],
    failure,
    baseRed: false,
  });
}

/** A run that lands by itself, in which the change of #1 to some files has green checks and is under review. */
export function runUnderReview(settings, files, tree = {}) {
  const run = runWithBusyCoder({ run: { auto_land: true }, ...settings });
  const change = { head: "head", patch: "patch", files, added: 1, removed: 0 };
  handInTree(run, { base: "base", work: "work", change, ...tree });
  return run;
}

export function passReview(run) {
  run.finish("prepare", { tree: null });
  endAssignment(run, { kind: "verdict", verdict: "READY", findings: [] });
}

/** #1 is stacked on a base as the commit `sha`, and the whole suite is green there. */
export function checkTrain(run, base, sha) {
  const [{ joined }] = run.open("chain").items;
  run.finish("chain", { base, links: [{ item: "1", joined, sha }], misfits: [] });
  run.finish("gate", { sha, part: null, failure: null, log: null, complete: true, inputs: trainInputs(run.profile) });
}
