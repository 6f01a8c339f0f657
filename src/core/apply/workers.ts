import type { Fact } from "../events.ts";
import { get, messagesTo } from "../lookup.ts";
import type { State } from "../state.ts";
import type { Spent } from "../usage.ts";
import { addUsage, countedTokens, noUsage, type Usage } from "../usage.ts";
import type { Job, MessageBody, Worker } from "../worker.ts";
import type { Changes, Family } from "./changes.ts";

export const workerChanges: Changes<Family<"worker" | "message">> = {
  "worker.logged"(state, { worker: name, offset, facts }, at) {
    const worker = get(state.workers, name);
    worker.offset = offset;
    worker.activeAt = at;
    for (const fact of facts) learn(state, worker, fact);
  },

  "worker.reported"(state, { worker, text }) {
    get(state.workers, worker).report = text;
  },

  "worker.exited"(state, { worker, exit }, at) {
    loseWindow(state, get(state.workers, worker), exit, at);
  },

  "message.sent"(state, { worker, text, by }) {
    addMessage(state, worker, by ? { prompt: by, quote: text } : { text });
  },

  "message.undelivered"(state, { message: id }) {
    const message = get(state.messages, id);
    message.undelivered = true;
    get(state.workers, message.worker).unreachable = true;
  },
};

function learn(state: State, worker: Worker, fact: Fact): void {
  switch (fact.kind) {
    case "ready":
      if (worker.window) worker.window.ready = true;
      worker.contextWindow = fact.contextWindow ?? null;
      return;
    case "taken": {
      const message = state.messages[fact.message];
      if (message) message.taken = true;
      return;
    }
    case "delivered": {
      const body = state.messages[fact.message]?.body;
      delete state.messages[fact.message];
      hearAgain(state, worker);
      return beginTurn(state, worker, { byPerson: !body || "text" in body });
    }
    case "typed":
      return beginTurn(state, worker, { byPerson: true });
    case "usage":
      worker.error = null;
      return charge(state, worker, fact.day, fact.usage);
    case "tool":
      worker.tools.push({ name: fact.name, detail: fact.detail, at: worker.activeAt });
      delete state.assignments[worker.assignment ?? ""]?.nudges.retry;
      worker.activity = [
        ...worker.activity.slice(-11),
        { at: worker.activeAt, text: `${fact.name} ${fact.detail}`.trim() },
      ];
      return;
    case "result":
      return noteResult(worker, fact);
    case "barred": {
      const assignment = state.assignments[worker.assignment ?? ""];
      if (assignment) assignment.interrupted = true;
      return;
    }
    case "error":
      worker.error = fact.text;
      return;
    case "settled":
      Object.assign(worker, { busy: false, tools: [], aborted: fact.aborted });
  }
}

function noteResult(worker: Worker, { name, error }: Extract<Fact, { kind: "result" }>): void {
  worker.tools.splice(
    Math.max(
      worker.tools.findIndex((tool) => tool.name === name),
      0,
    ),
    1,
  );
  const { count = 0, steered = false } = worker.failing?.name === name ? worker.failing : {};
  worker.failing = error === null ? null : { name, error, count: count + 1, steered };
}

function beginTurn(state: State, worker: Worker, { byPerson }: { byPerson: boolean }): void {
  Object.assign(worker, { busy: true, aborted: false, error: null });
  const assignment = state.assignments[worker.assignment ?? ""];
  if (!assignment) return;
  assignment.interrupted = false;
  // A reply to a person is not a worker dodging its assignment.
  if (byPerson) delete assignment.nudges.remind;
}

function charge(state: State, worker: Worker, day: string, usage: Usage): void {
  const { role, model } = worker;
  const add = (book: Record<string, Spent>, key: string): void => {
    book[key] ??= { role, model, usage: noUsage() };
    addUsage(book[key].usage, usage);
  };
  addUsage(worker.usage, usage);
  // What is added to a turn that was already counted is no measure of the context.
  if (usage.turns > 0)
    worker.context = usage.input + usage.cacheRead + usage.cacheWrite + usage.output || worker.context;
  state.days[day] ??= {};
  add(state.days[day], `${role} ${model}`);
  const item = state.items[worker.item ?? ""];
  if (item) {
    add(item.spend, worker.name);
    const { usd = 0, unpriced = 0 } = item.used[`${worker.seat} ${model}`] ?? {};
    item.used[`${worker.seat} ${model}`] = { usd: usd + usage.usd, unpriced: unpriced + usage.unpriced };
  }

  const at = worker.activeAt;
  const latest = state.tokens.at(-1);
  if (latest && at - latest.at < 60_000) latest.count += countedTokens(usage);
  else state.tokens = [...state.tokens.slice(-60), { at, count: countedTokens(usage) }];
}

/** The process is gone, and with it any turn and any message that it had only queued. */
export function loseWindow(state: State, worker: Worker, exit: string | null, at: number): void {
  const assignment = state.assignments[worker.assignment ?? ""];
  // An agent that is closed logs its turn as aborted on the way out.
  if (assignment && (worker.busy || worker.aborted)) assignment.interrupted = true;
  Object.assign(worker, { window: null, exit, busy: false, tools: [], activeAt: at });
  hearAgain(state, worker);
  for (const message of messagesTo(state, worker)) {
    // The brief of an assignment that has ended would never be rung again, and would hold up all behind it.
    if ("brief" in message.body && !state.assignments[message.body.brief]) delete state.messages[message.id];
    else Object.assign(message, { rings: 0, taken: false });
  }
}

/** Its assignment still needs what the pipeline had to say. A person was told of their lost message, and may have moved on. */
function hearAgain(state: State, worker: Worker): void {
  worker.unreachable = false;
  for (const message of messagesTo(state, worker)) {
    if (message.undelivered && worker.assignment && !("text" in message.body))
      Object.assign(message, { undelivered: false, rings: 0 });
  }
}

export function addMessage(state: State, worker: string, body: MessageBody): void {
  const id = `m${state.seq}`;
  state.messages[id] = { id, worker, body, rings: 0, rungAt: 0, taken: false, undelivered: false };
}

type Hire = Pick<Job, "worker" | "role" | "model" | "seat" | "writes"> & Pick<Worker, "item">;

export const newWorker = ({ worker, role, model, item, seat, writes }: Hire, at: number): Worker => ({
  name: worker,
  role,
  model,
  assignment: null,
  item,
  seat,
  writes,
  window: null,
  exit: null,
  dismissed: false,
  offset: 0,
  busy: false,
  activeAt: at,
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
