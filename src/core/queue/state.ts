import { limits } from "../../limits.ts";
import type { Notification } from "../effects.ts";
import type { Entry, EntryDraft } from "../entry.ts";
import { transition } from "../items/transitions.ts";
import { entriesOf, get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import type { Answer } from "../worker.ts";

export const queueReducers: Reducers = {
  on: {
    "entry.opened": (state, { entry }, at) => addEntry(state, entry, at),

    "entry.raised"(state, { entry }, at) {
      get(state.queue, entry).raised = 1;
      notifyOfEntry(state, get(state.queue, entry), at);
    },

    "entry.set-aside"(state, { entry }) {
      get(state.queue, entry).raised = 2;
    },

    "entry.closed"(state, { entry: id, answer, approved }) {
      const entry = get(state.queue, id);
      if (approved && entry.type === "approval" && entry.item) get(state.items, entry.item).approved.push(entry.grants);
      closeEntry(state, entry, answer === undefined ? undefined : { answer });
    },
  },
};

export function addEntry(state: State, draft: EntryDraft, at: number): void {
  const id = `q${nextNumber(state, "q")}`;
  state.queue[id] = { ...draft, id, at };
  // A failing command is not asked to report its own failure.
  if (!draft.held && draft.source !== "notify") notifyOfEntry(state, get(state.queue, id), at);
  if (!draft.item || !parksItem(draft)) return;
  transition(get(state.items, draft.item), "asking");
  if (state.landing === draft.item) state.landing = null;
}

export function removeEntry(state: State, entry: Entry | undefined): void {
  if (entry) delete state.queue[entry.id];
}

/** Removes an entry, gives its answer to whoever asked, and lets its item go on unless another entry parks it. */
export function closeEntry(state: State, entry: Entry, answer?: Answer): void {
  removeEntry(state, entry);
  if (answer && entry.source) markAnswered(state, entry.source);
  if (!entry.item) return;
  const item = get(state.items, entry.item);
  if (answer) item.answers.push({ question: entry.text, ...answer });
  const asker = entry.type === "question" ? state.assignments[entry.assignment] : undefined;
  if (answer && asker?.parked) asker.parked = answer;
  if (item.status === "asking" && !entriesOf(state, item).some(parksItem))
    transition(item, item.step ? "running" : "queued");
}

function markAnswered({ answered }: State, source: string): void {
  answered[source] = true;
  for (const oldest of Object.keys(answered).slice(0, -limits.answered)) delete answered[oldest];
}

export function nextNumber(state: State, series: string): number {
  state.numbers[series] = (state.numbers[series] ?? 0) + 1;
  return state.numbers[series];
}

const parksItem = ({ kind }: EntryDraft): boolean => kind !== "stop" && kind !== "notice";

export function notify(state: State, notification: Omit<Notification, "at" | "title">, at: number): void {
  const title = state.items[notification.item ?? ""]?.issue.title ?? null;
  state.notifications?.push({ ...notification, title, at: new Date(at).toISOString() });
}

export function notifyOfEntry(state: State, { id, kind, item, text, choices, raised }: Entry, at: number): void {
  const details = { entry: id, options: choices.map(({ label }) => label), again: Boolean(raised) };
  notify(state, { kind: kind === "budget" ? "cap" : kind, item, text, ...details }, at);
}
