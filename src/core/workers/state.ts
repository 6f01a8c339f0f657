import { notice } from "../entry.ts";
import { get, messagesTo } from "../lookup.ts";
import { addEntry } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { noUsage } from "../usage.ts";
import type { Message, MessageBody, Worker } from "../worker.ts";
import { learn, reachableAgain } from "./facts.ts";

export const workerReducers: Reducers = {
  on: {
    "worker.logged"(state, { worker: name, offset, facts }, at) {
      const worker = get(state.workers, name);
      worker.offset = offset;
      worker.activeAt = at;
      for (const fact of facts) learn(state, worker, fact);
      // A reply that was cut off has a cost too, and an error after it.
      if (!worker.error && facts.some((fact) => fact.kind === "usage" && fact.usage.turns > 0)) worker.repliedAt = at;
    },

    "worker.replied"(state, { worker: name, text }, at) {
      const worker = get(state.workers, name);
      worker.replies = [...(worker.replies ?? []).slice(-2), { at, text }];
    },

    "worker.reported"(state, { worker, text }) {
      get(state.workers, worker).report = text;
    },

    "worker.exited": (state, { worker, exit }, at) => loseWindow(state, get(state.workers, worker), exit, at),

    "worker.dismissed"(state, { worker: name, reason, restsUntil }) {
      const worker = get(state.workers, name);
      worker.dismissed = true;
      if (restsUntil) state.resting[`${worker.role} ${worker.model}`] = { until: restsUntil, reason };
    },

    "worker.abandoned"(state, { worker: name }, at) {
      const worker = get(state.workers, name);
      const text = `The window of ${name} could not be closed: ${worker.closeError}\n\nClose it by hand.`;
      addEntry(state, notice(null, text), at);
      returnMessages(state, unreadTells(state, worker), at);
      windowClosed(state, worker, { forget: true }, at);
    },

    "message.sent": (state, { worker, text, by }) => addMessage(state, worker, by ? { text, by } : { text }),

    "message.undelivered"(state, { message: id }) {
      const message = get(state.messages, id);
      message.undelivered = true;
      get(state.workers, message.worker).unreachable = true;
    },

    "message.returned": (state, { message }, at) => returnMessages(state, [get(state.messages, message)], at),
  },

  onEffect: {
    open: {
      started(state, { id, worker }, at) {
        const window = { id, pane: null, pid: null, ready: false };
        Object.assign(get(state.workers, worker), { window, exit: null, activeAt: at });
      },
      done: (state, { worker }, pane) => void Object.assign(get(state.workers, worker).window ?? {}, pane),
      failed: (state, { worker }, { error, at }) => loseWindow(state, get(state.workers, worker), error, at),
    },
    ring: {
      started(state, effect, at) {
        const message = get(state.messages, effect.message);
        message.rings += 1;
        message.rungAt = at;
      },
    },
    close: {
      done: (state, { worker, keep }, _result, at) =>
        windowClosed(state, get(state.workers, worker), { forget: !keep }, at),
      failed(state, { worker }, { error, retryAt }) {
        if (retryAt === null) get(state.workers, worker).closeError = error;
      },
    },
  },
};

function windowClosed(state: State, worker: Worker, { forget }: { forget: boolean }, at: number): void {
  loseWindow(state, worker, null, at);
  delete worker.closeError;
  if (worker.assignment || !forget) return;
  for (const message of messagesTo(state, worker)) delete state.messages[message.id];
  delete state.workers[worker.name];
}

/** The process is gone, and with it any turn and any message that it had only queued. */
function loseWindow(state: State, worker: Worker, exit: string | null, at: number): void {
  const assignment = state.assignments[worker.assignment ?? ""];
  // An agent that is closed logs its turn as aborted on the way out.
  if (assignment && (worker.busy || worker.aborted)) assignment.interrupted = true;
  Object.assign(worker, { window: null, exit, busy: false, tools: [], activeAt: at });
  reachableAgain(state, worker);
  for (const message of messagesTo(state, worker)) {
    // The brief of an assignment that has ended would never be sent again, and would hold up all behind it.
    if ("brief" in message.body && !state.assignments[message.body.brief]) delete state.messages[message.id];
    else Object.assign(message, { rings: 0, taken: false });
  }
}

/** The messages sent with `tell` whose senders still expect them to arrive. */
export const unreadTells = (state: State, worker: Worker): Message[] =>
  messagesTo(state, worker).filter(({ body, undelivered }) => "text" in body && !undelivered);

/** The notices name no item, so that they outlast the item's next move. */
function returnMessages(state: State, messages: Message[], at: number): void {
  for (const { id, worker, body } of messages) {
    const text = `Message not delivered: ${worker} was closed before it read this.\n\n${"text" in body ? body.text : ""}`;
    addEntry(state, notice(null, text), at);
    delete state.messages[id];
  }
}

export function addMessage(state: State, worker: string, body: MessageBody): void {
  const id = `m${state.seq}`;
  state.messages[id] = { id, worker, body, rings: 0, rungAt: 0, taken: false, undelivered: false };
}

export const newWorker = (
  { name, role, model, writes }: Pick<Worker, "name" | "role" | "model" | "writes">,
  at: number,
): Worker => ({
  name,
  role,
  model,
  assignment: null,
  item: null,
  task: role,
  writes,
  window: null,
  exit: null,
  dismissed: false,
  offset: 0,
  busy: false,
  activeAt: at,
  repliedAt: 0,
  aborted: false,
  error: null,
  tools: [],
  failing: null,
  context: 0,
  contextWindow: null,
  activity: [],
  report: null,
  lastCall: null,
  unreachable: false,
  usage: noUsage(),
});
