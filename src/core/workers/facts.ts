import { messagesTo } from "../lookup.ts";
import type { State } from "../state.ts";
import { addUsage, countedTokens, noUsage, type Spent, type Usage } from "../usage.ts";
import type { Assignment, Fact, Worker } from "../worker.ts";
import { countRepeats } from "./progress.ts";

/** How many of a worker's latest tool calls are kept, for a person and for a worker that takes over. */
const keptCalls = 12;

/** Changes the state by what one entry of a worker's log shows. */
export function learn(state: State, worker: Worker, fact: Fact): void {
  const assignment = state.assignments[worker.assignment ?? ""];
  switch (fact.kind) {
    case "ready":
      if (worker.window) worker.window.ready = true;
      worker.contextWindow = fact.contextWindow ?? null;
      return;
    case "taken":
      Object.assign(state.messages[fact.message] ?? {}, { taken: true });
      return;
    case "delivered": {
      const body = state.messages[fact.message]?.body;
      // Pi logs a queued message on its way out, when no model will read it. It goes back to its sender.
      if (worker.dismissed && body && "text" in body) return;
      delete state.messages[fact.message];
      reachableAgain(state, worker);
      return beginTurn(worker, assignment, { byPerson: !body || ("text" in body && !body.by) });
    }
    case "typed":
      return beginTurn(worker, assignment, { byPerson: true });
    case "usage":
      worker.error = null;
      // The agent may have got past a refusal by itself.
      delete worker.response;
      return charge(state, worker, fact.day, fact.usage);
    case "tool": {
      const at = worker.activeAt;
      worker.tools.push({ name: fact.name, detail: fact.detail, at });
      worker.activity = [...worker.activity, { at, text: `${fact.name} ${fact.detail}`.trim() }].slice(-keptCalls);
      if (assignment) assignment.failedCalls = 0;
      return;
    }
    case "result":
      return noteResult(worker, assignment, fact);
    case "barred":
      if (assignment) assignment.interrupted = true;
      return;
    case "response":
      worker.response = { status: fact.status, headers: fact.headers };
      return;
    case "error":
      worker.error = { text: fact.text, ...worker.response };
      delete worker.response;
      if (assignment) assignment.failedCalls += 1;
      return;
    case "settled":
      Object.assign(worker, { busy: false, tools: [], aborted: fact.aborted });
  }
}

function noteResult(
  worker: Worker,
  assignment: Assignment | undefined,
  { name, error }: Extract<Fact, { kind: "result" }>,
): void {
  const call = worker.tools.findIndex((tool) => tool.name === name);
  const [tool] = worker.tools.splice(Math.max(call, 0), 1);
  if (assignment) countRepeats(assignment, name, tool?.detail ?? "", error);
  const { count = 0, steered = false } = worker.failing?.name === name ? worker.failing : {};
  worker.failing = error === null ? null : { name, error, count: count + 1, steered };
}

function beginTurn(worker: Worker, assignment: Assignment | undefined, { byPerson }: { byPerson: boolean }): void {
  Object.assign(worker, { busy: true, aborted: false, error: null });
  if (!assignment) return;
  assignment.interrupted = false;
  delete assignment.nudges.unread;
  // A worker that goes idle after replying to a person has not ignored a reminder.
  if (byPerson) delete assignment.nudges.remind;
}

function charge(state: State, worker: Worker, day: string, usage: Usage): void {
  const { role, model } = worker;
  const add = (totals: Record<string, Spent>, key: string): Spent => {
    totals[key] ??= { role, model, usage: noUsage() };
    addUsage(totals[key].usage, usage);
    return totals[key];
  };
  addUsage(worker.usage, usage);
  // What is added to a turn that was already counted is no measure of the context.
  if (usage.turns > 0)
    worker.context = usage.input + usage.cacheRead + usage.cacheWrite + usage.output || worker.context;
  state.days[day] ??= {};
  add(state.days[day], `${role} ${model}`);
  const item = state.items[worker.item ?? ""];
  if (item) {
    const spent = add(item.spend, worker.name);
    const { step = role } = worker;
    spent.steps = { ...spent.steps, [step]: addUsage(spent.steps?.[step] ?? noUsage(), usage) };
    const { usd = 0, unpriced = 0 } = item.used[`${worker.task} ${model}`] ?? {};
    item.used[`${worker.task} ${model}`] = { usd: usd + usage.usd, unpriced: unpriced + usage.unpriced };
  }

  const at = worker.activeAt;
  const latest = state.tokens.at(-1);
  if (latest && at - latest.at < 60_000) latest.count += countedTokens(usage);
  else state.tokens = [...state.tokens.slice(-60), { at, count: countedTokens(usage) }];
}

/** Sends the pipeline's own undelivered messages again. A `tell` is not: its sender was told that it had failed. */
export function reachableAgain(state: State, worker: Worker): void {
  worker.unreachable = false;
  for (const message of messagesTo(state, worker)) {
    if (message.undelivered && worker.assignment && !("text" in message.body))
      Object.assign(message, { undelivered: false, rings: 0 });
  }
}
