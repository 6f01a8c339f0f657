import { declaredBy } from "../fleet/issue-lines.ts";
import type { Issue, Item, StepRun } from "../item.ts";
import { assignmentsOf, entriesOf, get } from "../lookup.ts";
import type { State } from "../state.ts";
import { type Status, transition } from "../transitions.ts";
import { dropAssignment } from "./assignments.ts";
import type { Changes, Family } from "./changes.ts";
import { announce } from "./news.ts";
import { addEntry } from "./queue.ts";

export const itemChanges: Changes<Family<"item" | "issue" | "merge" | "clean">> = {
  "issue.seen"(state, { issue }, at) {
    const item = state.items[issue.id];
    if (!item) state.items[issue.id] = newItem(issue, at);
    else if (item.status === "closed" && issue.open && !item.issue.open) reopen(state, item, issue, at);
    else Object.assign(item, { issue, declared: declaredBy(issue) });
  },

  "merge.filed"(state, { item: id, title, step }, at) {
    const issue: Issue = { id, title, body: "", open: true, labels: [], milestone: null, after: [], files: [] };
    state.items[id] = { ...newItem(issue, at), merges: true, picked: true, status: "running", step };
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
    item.note = note ?? null;
    if (note?.kind === "conflict") item.used = {};
    item.told.push(...(note?.tells ?? []));
    Object.assign(item.outputs, outputs);
    if (spends) item.retries[spends] = (item.retries[spends] ?? 0) + 1;
  },

  "item.stopped"(state, { item: id, reason, note, by }, at) {
    const item = get(state.items, id);
    enter(state, item, "stopped", at);
    item.reason = reason;
    item.note = note ?? item.note;
    if (by === "person") return announce(state, { kind: "stop", item: id, text: reason }, at);
    const choices = [
      { label: "retry", action: "retry" },
      { label: "abandon", action: "abandon" },
    ] as const;
    addEntry(
      state,
      {
        kind: "stop",
        item: id,
        text: `${reason}\n\n\`pipeline retry ${id}\` carries on${item.step ? ` at ${item.step}` : ""}.`,
        choices: [...choices],
      },
      at,
    );
  },

  "item.retried"(state, { item: id, step, note, by }, at) {
    const item = get(state.items, id);
    if (item.status === "closed") return reopen(state, item, item.issue, at);
    item.step = step ?? item.step;
    if (note) item.voided = item.verdicts.length;
    if (item.through?.passed) item.through = null;
    item.note = note ?? item.note;
    Object.assign(item, { retries: {}, managed: by === "manager" });
    // Only a person lifts a cap.
    if (by) return enter(state, item, item.step ? "running" : "queued", at);
    Object.assign(item, { used: {}, gaveUp: {} });
    if (!item.claim?.ours) item.claim = null;
    // A person may have mended these since they were seen, so they are looked at afresh.
    if (item.pull?.state === "closed") item.pull = null;
    if (item.pull) item.pull.foreign = null;
    state.resting = {};
    enter(state, item, item.step ? "running" : "queued", at);
  },

  "item.flagged"(state, { item, reason }, at) {
    get(state.items, item).stepRun.flag = reason;
    addEntry(state, { kind: "notice", item, text: reason, choices: [{ label: "dismiss", action: "dismiss" }] }, at);
  },

  "item.overspent"(state, { item, reason }, at) {
    get(state.items, item).overBudget = reason;
    // It names no item, so that it outlasts the item's next move.
    addEntry(
      state,
      { kind: "notice", item: null, text: `#${item} is ${reason}`, choices: [{ label: "dismiss", action: "dismiss" }] },
      at,
    );
  },

  "item.picked"(state, { item, through }) {
    const picked = get(state.items, item);
    picked.picked = true;
    picked.through = through ? { step: through, passed: false } : null;
    // Somebody else's claim is looked at again at once.
    if (!picked.claim?.ours) picked.claim = null;
  },

  "item.closed"(state, { item: id, reason }, at) {
    const item = get(state.items, id);
    enter(state, item, "closed", at);
    item.reason = reason;
  },
};

/** Ends the item's stepRun, with whatever was assigned or asked during it, and begins another. */
function enter(state: State, item: Item, status: Status, at: number): void {
  transition(item, status);
  for (const assignment of assignmentsOf(state, item)) dropAssignment(state, assignment, { dismiss: true });
  for (const entry of entriesOf(state, item)) delete state.queue[entry.id];
  if (state.landing === item.id) state.landing = null;
  item.stepRun = newStepRun(state.seq);
  item.since = at;
  item.reason = null;
}

/** Starts a closed item afresh. What it has cost stays, and so does work that never landed. */
function reopen(state: State, item: Item, issue: Issue, at: number): void {
  transition(item, "queued");
  const note = item.done?.residue
    ? { kind: "step" as const, text: `Part has landed. Left to do: ${item.done.residue}` }
    : null;
  state.items[item.id] = {
    ...newItem(issue, at),
    stepRun: newStepRun(state.seq),
    spend: item.spend,
    tree: item.landed && item.stepRun.results.clean?.kept === null ? null : item.tree,
    note,
  };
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
  issue,
  declared: declaredBy(issue),
  status: "queued",
  step: null,
  filedAt: at,
  picked: false,
  holds: false,
  merges: false,
  since: at,
  stepRun: newStepRun(0),
  note: null,
  reason: null,
  retries: {},
  tree: null,
  published: null,
  claim: null,
  pull: null,
  told: [],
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
