import { type Choice, notice } from "../entry.ts";
import type { Events } from "../events.ts";
import { issueTextOf } from "../inputs.ts";
import type { Issue } from "../issue.ts";
import { declaredBy } from "../issues/issue-lines.ts";
import type { Item, StepRun } from "../item.ts";
import { assignmentsOf, entriesOf, get } from "../lookup.ts";
import { addEntry, notify, removeEntry } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { dropAssignment } from "../workers/assignments.ts";
import { redKey } from "../workers/progress.ts";
import { setAside } from "./replaced.ts";
import { type Status, transition } from "./transitions.ts";

export const itemReducers: Reducers = {
  on: {
    "issue.seen"(state, { issue, replaces, replacesArchived }, at) {
      const item = state.items[issue.id];
      const revert = issue.open ? state.reverted?.[issue.id] : undefined;
      if (revert) delete state.reverted?.[issue.id];
      if (revert && !replaces && !replacesArchived) openWithoutQueueing(state, issue, revert, at);
      else if (!item) state.items[issue.id] = newItem(issue, at);
      else if (replaces) replace(state, item, issue, at);
      else if (item.status === "closed" && issue.open && !item.issue.open) reopen(state, item, issue, at);
      else Object.assign(item, { issue, declared: declaredBy(issue) });
    },

    "merge.filed"(state, event, at) {
      state.items[event.item] = { ...withoutIssue(event, at), origin: "merge" };
    },

    "revert.filed"(state, event, at) {
      state.items[event.item] = {
        ...withoutIssue(event, at),
        origin: "revert",
        reverts: { item: event.of, sha: event.sha },
      };
    },

    "clean.asked"(state) {
      for (const { status, stepRun } of Object.values(state.items)) {
        if (status === "closed" && stepRun.results.clean?.kept !== null)
          Object.assign(stepRun, { results: {}, failure: null });
      }
    },

    "item.moved"(state, { item: id, step, note, spends, outputs }, at) {
      const item = get(state.items, id);
      enter(state, item, "running", at);
      if (item.through?.step === item.step && step !== item.step && !note) item.through.passed = true;
      if (note && note.kind !== "review") item.voided = item.verdicts.length;
      item.step = step;
      item.workedFrom ??= issueTextOf(item);
      item.note = note ?? null;
      if (note?.kind === "conflict") item.used = {};
      item.passedOn.push(...(note?.tells ?? []));
      Object.assign(item.outputs, outputs);
      if (!spends) return;
      item.retries[spends] = (item.retries[spends] ?? 0) + 1;
      item.lastRed = redKey(item, note);
      // A conflict, or a reviewer that gave no verdict, is no fault of the work.
      if (note && note.kind !== "conflict") item.reworked = true;
    },

    "item.stopped"(state, { item: id, reason, note, by, external }, at) {
      const item = get(state.items, id);
      enter(state, item, "stopped", at);
      item.reason = reason;
      item.note = note ?? item.note;
      if (note && note.kind !== "conflict") item.reworked = true;
      if (by === "person") return notify(state, { kind: "stop", item: id, text: reason }, at);
      const text = `${reason}\n\n\`pipeline retry ${id}\` carries on${item.step ? ` at ${item.step}` : ""}.`;
      const choices: Choice[] = [
        { label: "retry", action: "retry" },
        { label: "abandon", action: "abandon" },
      ];
      addEntry(state, { type: "stopped", kind: "stop", item: id, text, choices, external }, at);
    },

    "item.retried"(state, { item: id, step, note, by }, at) {
      const item = get(state.items, id);
      if (item.status === "closed") return reopen(state, item, item.issue, at);
      item.step = step ?? item.step;
      if (note) Object.assign(item, { voided: item.verdicts.length, reworked: true });
      if (item.through?.passed) item.through = null;
      item.note = note ?? item.note;
      item.retries = {};
      item.retriedByAssistant = Boolean(by);
      // Only a person lifts a cap.
      if (!by) {
        Object.assign(item, { used: {}, gaveUp: {} });
        state.resting = {};
      }
      enter(state, item, item.step ? "running" : "queued", at);
    },

    "item.flagged"(state, { item, reason }, at) {
      get(state.items, item).stepRun.flag = reason;
      addEntry(state, notice(item, reason), at);
    },

    "item.overspent"(state, { item, reason }, at) {
      get(state.items, item).overBudget = reason;
      // The notice names no item, so that it outlasts the item's next move.
      addEntry(state, notice(null, `#${item} is ${reason}`), at);
    },

    "item.picked"(state, { item: id, through }) {
      const item = get(state.items, id);
      item.picked = true;
      item.through = through ? { step: through, passed: false } : null;
    },

    "item.closed"(state, { item: id, reason }, at) {
      const item = get(state.items, id);
      enter(state, item, "closed", at);
      item.reason = reason;
    },
  },
};

/** Ends the item's step run, with whatever was assigned or asked during it, and begins another. */
export function enter(state: State, item: Item, status: Status, at: number): void {
  transition(item, status);
  for (const assignment of assignmentsOf(state, item)) dropAssignment(state, assignment, { dismiss: true });
  for (const entry of entriesOf(state, item)) removeEntry(state, entry);
  if (state.landing === item.id) state.landing = null;
  item.stepRun = newStepRun(state.seq);
  item.since = at;
  item.reason = null;
}

/** The issue of a reverted item is open again, but the item, which may have been archived, stays closed. */
function openWithoutQueueing(state: State, issue: Issue, revert: string, at: number): void {
  state.items[issue.id] ??= { ...newItem(issue, at), status: "closed" };
  const item = get(state.items, issue.id);
  Object.assign(item, { issue, declared: declaredBy(issue), since: at });
  markReverted(item, revert);
}

export function markReverted(item: Item, revert: string): void {
  item.revertedBy = revert;
  item.reason = `reverted by #${revert}; its issue is open, and \`pipeline start ${item.id}\` has it done again`;
}

/** A different issue under an old number starts clean. */
function replace(state: State, item: Item, issue: Issue, at: number): void {
  if (item.status !== "closed") {
    enter(state, item, "stopped", at);
    enter(state, item, "closed", at);
  }
  const treeName = setAside(state, item);
  state.items[issue.id] = { ...newItem(issue, at), treeName };
}

/** Starts a closed item afresh. What it has cost stays, and so does work that never landed. */
function reopen(state: State, item: Item, issue: Issue, at: number): void {
  transition(item, "queued");
  const residue = item.done?.residue;
  state.items[item.id] = {
    ...newItem(issue, at),
    stepRun: newStepRun(state.seq),
    spend: item.spend,
    treeName: item.treeName,
    tree: item.landed && item.stepRun.results.clean?.kept === null ? null : item.tree,
    note: residue ? { kind: "step", text: `Part has landed. Left to do: ${residue}` } : null,
  };
}

function withoutIssue({ item: id, title, step }: Events["merge.filed"], at: number): Item {
  const issue: Issue = { id, title, body: "", open: true, labels: [], milestone: null, after: [], files: [] };
  return { ...newItem(issue, at), picked: true, status: "running", step };
}

const newStepRun = (id: number): StepRun => ({
  id,
  results: {},
  endings: {},
  failure: null,
  flag: null,
  handovers: 0,
  handedOver: {},
});

const newItem = (issue: Issue, at: number): Item => ({
  id: issue.id,
  origin: "issue",
  issue,
  declared: declaredBy(issue),
  status: "queued",
  step: null,
  filedAt: at,
  picked: false,
  holdsFiles: false,
  since: at,
  stepRun: newStepRun(0),
  note: null,
  reason: null,
  retries: {},
  writers: [],
  escalatedFrom: [],
  tree: null,
  treeName: `item-${issue.id}`,
  published: null,
  passedOn: [],
  checks: {},
  verdicts: [],
  voided: 0,
  children: [],
  through: null,
  approved: [],
  outputs: {},
  answers: [],
  done: null,
  landed: null,
  spend: {},
  used: {},
  gaveUp: {},
  overBudget: null,
});
