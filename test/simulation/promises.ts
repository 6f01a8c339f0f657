import assert from "node:assert/strict";
import { beingPushed } from "../../src/core/lookup.ts";
import { evidenceStands } from "../../src/core/stale.ts";
import { dayOf, sumUsage } from "../../src/core/usage.ts";
import { applyInPlace, emptyState, featureRules } from "../../src/rules.ts";
import { commitOf, withoutPages } from "./git.ts";

// What must hold. Where it can, a promise is judged by what happened in the world, and not by what the state says.

export const dearestCall = 0.75;

export const newTruth = () => ({
  /** Commits whose very tree was green. */
  green: new Set(),
  /** By commit: the checks that it was last green on. */
  checkedBy: new Map(),
  /** Patches that were written for an issue whose number another has taken. */
  replaced: new Set(),
  /** Patches that the last review's role called READY, each with the issue's body. */
  ready: new Set(),
  /** By patch: what it is held for, if anything. */
  held: new Map(),
  approved: new Set(),
  /** By patch: whether it turns the gate red. */
  guilty: new Map(),
  delivered: new Set(),
  /** Items that have been pushed since they were last opened. */
  landed: new Set(),
  /** Items that have ever landed, or been closed along with their issue. */
  settled: new Set(),
  /** Every reason for which an item has waited. */
  waits: new Set(),
  /** Dollars by day. */
  spent: {},
});

const checksOf = ({ checks }) => ({ test: checks.test, guarded: String(checks.protected) });

/** `tip` is the commit that the base moves to. */
export function beforeLanding(sim, { sha, tip = sha }, item) {
  const { git, truth, profile, state, claims } = sim;
  const { patch, merges } = commitOf(sim, sha);
  assert(truth.green.has(withoutPages(tip)), `${tip} is pushed without green checks of its own`);
  const { test, guarded } = truth.checkedBy.get(withoutPages(tip));
  // The maintainer's own commits may touch any path.
  const isGuarded = merges || guarded === String(profile.checks.protected);
  assert(test === profile.checks.test && isGuarded, `${tip} is pushed on yesterday's checks`);
  const landsAgain = sim.dropped?.some(({ change }) => change.patch === patch);
  assert(landsAgain || !truth.replaced.has(patch), `${sha} was written for another issue`);
  // A merge item takes the default branch as it stands, so what may land only once is that commit.
  assert(merges ? !git.merged.has(merges) : !truth.landed.has(item.id), `#${item.id} lands twice`);
  truth.landed.add(item.id);
  if (item.origin === "merge") return;
  const { holder, state: held } = claims?.get(item.id) ?? {};
  assert(!claims || (holder === "us" && held === "held"), `#${item.id} lands on a claim that is lost`);
  for (const on of item.issue.after)
    assert(truth.settled.has(on) || !state.items[on], `#${item.id} lands before its prerequisite #${on}`);
  truth.settled.add(item.id);
  const { body } = sim.issues.get(item.id);
  assert(
    landsAgain || truth.ready.has(`${patch} ${body}`),
    `${sha} is pushed without a review of its patch on today's issue`,
  );
  assert(!truth.held.get(patch) || truth.approved.has(`approval ${patch}`), `${sha} is pushed with unapproved holds`);
  assert(profile.run.auto_land || truth.approved.has(`land ${patch}`), `${sha} is pushed without a person's yes`);
}

export function beforeModelCall({ truth, state, profile, now }, { name }) {
  const cap = state.raisedCap?.day === dayOf(now) ? state.raisedCap.usd : profile.budget.daily_usd;
  assert((truth.spent[dayOf(now)] ?? 0) < cap, `${name} calls its model past the daily cap`);
}

const distinct = (list, what) => assert(new Set(list).size === list.length, `${what}: ${list.join(", ")}`);

export function afterEvent({ state, profile, truth }, event, before) {
  assert(!/kept deciding/.test(event.error ?? event.reason), `${event.task ?? event.reason} goes round in a circle`);
  keepTells(state, truth, before);
  const assignments = Object.values(state.assignments);
  const effects = Object.values(state.effects);
  distinct(
    assignments.map(({ item, task }) => `#${item} ${task}`),
    "a task has two workers",
  );
  distinct(
    assignments.map(({ worker }) => worker),
    "a worker has two assignments",
  );
  distinct(
    assignments.map(({ tree }) => tree),
    "a tree has two workers",
  );
  assert(effects.filter(({ lands }) => lands).length <= 1, "two pushes run at once");
  const suites = effects.filter(({ kind, whole }) => kind === "gate" || whole);
  const quick = effects.filter(({ kind, whole }) => kind === "check" && !whole);
  assert(Math.max(suites.length, quick.length) <= profile.checks.slots, "too many checks run");
  assert(!(before.paused && event.type === "assignment.opened"), "work starts during a pause");
  if (event.type === "assignment.opened" && event.job.writes) {
    const { item, model } = event.job;
    const { escalatedFrom } = state.items[item];
    assert(!escalatedFrom.includes(model), `#${item} goes back to ${model}, which it had left`);
    assert(
      escalatedFrom.length > 0 || !profile.run.escalate.includes(model),
      `${model} is paid before #${item} failed`,
    );
  }
  if (event.type === "assignment.opened" || event.type === "assignment.resumed") keepApart(state, profile);
  for (const item of Object.values(state.items)) {
    if (item.status === "closed" && !item.issue.open) truth.settled.add(item.id);
    if (item.origin === "replaced" && item.landed) truth.landed.add(item.id);
    if (before.items[item.id]?.status === "closed" && item.status !== "closed") truth.landed.delete(item.id);
    // A dismissed worker and the one that follows it may each have a call in flight.
    for (const [task, { usd }] of Object.entries(item.used))
      assert(usd < profile.budget.worker_usd + 2 * dearestCall, `#${item.id} ${task} spends past its cap`);
  }
}

/** A message from a person leaves the state only once it is delivered, or has been shown as undelivered. */
function keepTells({ messages, queue }, truth, before) {
  for (const { id, body, undelivered } of Object.values(before.messages)) {
    if (!body.text || messages[id] || undelivered || truth.delivered.has(id)) continue;
    const returned = Object.values(queue).some(({ text }) => text.endsWith(`\n${body.text}`));
    assert(returned, `the message ${id} vanishes`);
  }
}

function keepApart({ assignments, items }, { run, steps }) {
  const active = Object.values(assignments).filter(({ parked, item }) => !parked && items[item].status === "running");
  assert(active.length <= run.workers, "too many workers run");
  for (const { name, writes, slots = run.coders } of steps) {
    // A scout reads at the step of a writer, and takes no slot from it.
    const at = new Set(active.filter((job) => job.step === name && (job.writes || !writes)).map(({ item }) => item));
    assert(at.size <= slots, `too many items are at ${name}`);
  }
  const reach = { "src/**": ["src/a.js", "src/b.js"], "**": ["src/a.js", "src/b.js", "docs/a.md"] };
  const touched = ({ item }) => {
    const { files } = items[item].issue;
    return [
      ...new Set((files.length === 0 && run.strict_files ? ["**"] : files).flatMap((file) => reach[file] ?? file)),
    ];
  };
  distinct(active.filter(({ writes }) => writes).flatMap(touched), "two writers have one file");
}

/** Once `plan` has nothing more to decide, each item is being worked on or shows why not. */
export function atRest({ state, truth }, { waits }) {
  for (const wait of waits.values()) truth.waits.add(wait);
  for (const { id, status, reason } of Object.values(state.items)) {
    const has = (record, test = () => true) => Object.values(record).some((part) => part.item === id && test(part));
    const explained =
      status === "closed" || status === "stopped"
        ? reason
        : status === "asking"
          ? has(state.queue, ({ kind }) => kind !== "notice")
          : waits.has(id) ||
            beingPushed(state).includes(id) ||
            has(state.effects) ||
            has(state.assignments, ({ parked }) => !parked);
    assert(explained, `#${id} is ${status}, is not moving, and shows no reason`);
  }
}

/** Once nothing more happens by itself. */
export function whenQuiet(sim) {
  const { state, supervisor } = sim;
  for (const part of sim.parts) part.whenQuiet?.(sim);
  const queue = Object.values(state.queue);
  for (const { id, held } of queue) assert(!held, `${id} is kept from the person for ever`);
  const needsPerson = ({ id, status, reason, stepRun, issue, children, claim }) => {
    const mending = state.ci.red?.mending.filter((other) => other !== id) ?? [];
    const asks = queue.some(
      ({ item, type, issue: orphan }) =>
        item === id ||
        orphan === id ||
        (type === "red-base" && (stepRun.results.check?.baseRed || stepRun.joined)) ||
        (type === "gate" && stepRun.joined) ||
        type === "red-ci",
    );
    if (status === "closed") return issue.open;
    return (
      asks ||
      reason?.startsWith("stopped by you") ||
      (status === "queued" && claim?.leftOpen) ||
      [...issue.after, ...children, ...mending].some((on) => state.items[on] && needsPerson(state.items[on]))
    );
  };
  for (const { id, status } of Object.values(state.items)) {
    const shown = status === "closed" || needsPerson(state.items[id]);
    assert(shown, `#${id} is ${status} for ever, and nobody is asked: ${supervisor.waits.get(id)}`);
  }
}

export function atEnd({ state, truth, git, journal, agents, profile }) {
  for (const { id, status, step, landed } of Object.values(state.items)) {
    assert(status === "closed", `#${id} stays ${status} at ${step}, though a person agrees to everything`);
    // A rival may have landed it while it was closed here.
    assert(
      !landed || truth.landed.has(id) || (landed.sha.startsWith("r") && git.base.includes(landed.sha)),
      `#${id} is shown as landed, but was never pushed`,
    );
  }
  for (const { name, role, alive } of agents.values())
    assert(!alive || (role === "manager" && profile.roles.manager), `${name} is left running`);
  for (const { id, body, undelivered } of Object.values(state.messages))
    assert(!body.text || undelivered, `the message ${id} is neither delivered nor shown as undelivered`);
  for (const [day, usd] of Object.entries(truth.spent))
    assert.equal(sumUsage(Object.values(state.days[day] ?? {})).usd, usd, `the spend of ${day} is miscounted`);
  const replayed = emptyState();
  for (const line of journal) applyInPlace(replayed, JSON.parse(line));
  assert.deepEqual(replayed, state, "a replay of the journal gives another state");
}

export function markGreen({ truth, profile }, sha) {
  truth.green.add(withoutPages(sha));
  truth.checkedBy.set(withoutPages(sha), checksOf(profile));
}

/** What the supervisor asks just before a landing. */
export function confirmEvidence(sim, items) {
  sim.readIssues();
  const world = { state: sim.state, profile: sim.profile, features: featureRules };
  return items.every((id) => evidenceStands(world, sim.state.items[id]));
}
