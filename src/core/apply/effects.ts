import { isOfGate } from "../candidate.ts";
import type { Outcome } from "../effects.ts";
import type { CheckRun, Item } from "../item.ts";
import { entryFrom, get, messagesTo } from "../lookup.ts";
import { failedAgain } from "../rules/outages.ts";
import type { OpenEffect, State } from "../state.ts";
import { codeBase } from "../wiki.ts";
import { buildEffectDone, buildEffectFailed, buildStarted } from "./builds.ts";
import { gateEffectDone, gateEffectFailed } from "./candidate.ts";
import type { Changes, Family } from "./changes.ts";
import { notified } from "./news.ts";
import { markLanded } from "./pulls.ts";
import { addEntry } from "./queue.ts";
import { fire, jobEnded, jobStarted } from "./schedule.ts";
import { specDone, specFailed } from "./specs.ts";
import { writeBackFailed, wroteBack } from "./tracker.ts";
import { loseWindow } from "./workers.ts";

export const effectChanges: Changes<Family<"effect">> = {
  "effect.started"(state, { effect }, at) {
    const id = `e${state.seq}`;
    state.effects[id] = {
      ...effect,
      id,
      since: at,
      stepRun: "item" in effect ? get(state.items, effect.item).stepRun.id : null,
    };
    if ("item" in effect && effect.kind !== "clean" && effect.kind !== "claim") state.worked = true;
    if (effect.kind === "job") jobStarted(state, effect);
    if (effect.kind === "build") buildStarted(state, effect, at);
    if (effect.kind === "spec") state.specWork.shift();
    if (effect.kind === "open") {
      const window = { id, pane: null, pid: null, ready: false };
      Object.assign(get(state.workers, effect.worker), { window, exit: null, activeAt: at });
    } else if (effect.kind === "notify") {
      state.news?.shift();
    } else if (effect.kind === "ring") {
      const message = get(state.messages, effect.message);
      message.rings += 1;
      message.rungAt = at;
    } else if (effect.kind === "push" || effect.kind === "merge" || effect.kind === "push-chain") {
      // Nothing is pushed until its checks are green.
      fire(state, "gate-green");
    } else if (effect.kind === "sync" && effect.landing) {
      state.landing = effect.item;
    }
  },

  "effect.done"(state, event, at) {
    const effect = finish(state, event.effect);
    if (effect.kind === "write-back" && event.kind === "write-back") wroteBack(state, effect, event.result.written);
    if (effect.kind === "spec" && event.kind === "spec") specDone(state, effect, event.result, at);
    if (event.kind === "notify") notified(state, event.result.error, at);
    if ("item" in effect) itemEffectDone(state, get(state.items, effect.item), effect, event, at);
    else if (effect.kind === "job" && event.kind === "job") jobEnded(state, effect, event.result);
    else if ("worker" in effect) workerEffectDone(state, effect, event, at);
    else if (isOfGate(effect)) gateEffectDone(state, effect, event, at);
    else buildEffectDone(state, effect, event, at);
  },

  "effect.failed"(state, { effect: id, error, passing }, at) {
    const effect = finish(state, id);
    if ("item" in effect) {
      const { stepRun } = get(state.items, effect.item);
      if (stepRun.id === effect.stepRun) stepRun.failure = failedAgain(stepRun.failure, { error, passing, at });
    } else if (effect.kind === "write-back") {
      writeBackFailed(state, effect, { error, passing, at });
    } else if (effect.kind === "spec") {
      specFailed(state, effect, { error, passing, at });
    } else if (effect.kind === "job") {
      jobEnded(state, effect, { failure: `could not run: ${error}`, endedAt: at, log: null });
    } else if (effect.kind === "lease") {
      const { claim } = get(state.items, effect.issue);
      if (claim) claim.failedAt = at;
    } else if (effect.kind === "open") {
      loseWindow(state, get(state.workers, effect.worker), error, at);
    } else if (isOfGate(effect)) {
      gateEffectFailed(state, { error, passing, at });
    } else {
      buildEffectFailed(state, effect, { error, passing, at });
    }
  },
};

function finish(state: State, id: string): OpenEffect {
  const effect = get(state.effects, id);
  delete state.effects[id];
  return effect;
}

/** What happened to the world is kept whatever became of the item. Only the stepRun that asked for it acts on it. */
function itemEffectDone(state: State, item: Item, effect: OpenEffect, { kind, result }: Outcome, at: number): void {
  if (kind === "prepare" || kind === "collect" || kind === "sync") item.tree = result.tree ?? item.tree;
  if (kind === "publish" && effect.kind === "publish" && !result.foreign) item.published = effect.sha;
  if (kind === "locate") item.located = { ...result };
  if (kind === "split") item.children = result.children;
  if (kind === "check") item.checks[result.sha] = result;
  if (kind === "push" && effect.kind === "push" && result.pushed) markLanded(state, item, effect.sha, at);
  if (kind === "wiki") item.wikiCommit = result.sha;
  if (kind === "wiki" && !item.landed) markLanded(state, item, result.sha, at);
  if (kind === "resolve" && result.closed) item.issue = { ...item.issue, open: false };
  if (item.stepRun.id !== effect.stepRun) return;
  Object.assign(item.stepRun.results, { [kind]: result });
  item.stepRun.failure = null;
  if (kind === "sync") delete item.stepRun.results.check;
  if (kind === "check" && result.baseRed) blameBase(state, item, result, at);
  const assignment = effect.kind === "prepare" && state.assignments[effect.assignment];
  if (assignment) assignment.prepared = true;
}

/** However many items meet a red base, it makes one entry. The landing queue stays open for a change that mends it. */
function blameBase(state: State, item: Item, { rungs, failure }: CheckRun, at: number): void {
  if (state.landing === item.id) state.landing = null;
  if (entryFrom(state, "red base") || state.branches?.baseSha !== (item.tree && codeBase(item.tree))) return;
  const text = `The base itself is red on "${rungs.at(-1)?.name}". Items that fail there wait until it moves.\n\n${failure}`;
  addEntry(
    state,
    { kind: "stop", item: null, text, choices: [{ label: "check again", action: "dismiss" }], source: "red base" },
    at,
  );
}

function workerEffectDone(state: State, effect: OpenEffect & { worker: string }, outcome: Outcome, at: number): void {
  const worker = get(state.workers, effect.worker);
  if (outcome.kind === "open" && worker.window) Object.assign(worker.window, outcome.result);
  if (outcome.kind !== "close") return;
  loseWindow(state, worker, null, at);
  if (worker.assignment) return;
  for (const message of messagesTo(state, worker)) delete state.messages[message.id];
  delete state.workers[worker.name];
}
