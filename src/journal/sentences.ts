import type { Sentence } from "../api/shapes.ts";
import type { Effect, Outcome } from "../core/effects.ts";
import type { Event, Stamped } from "../core/events.ts";
import { lastCheck, wasFlaky } from "../core/evidence.ts";
import type { Item } from "../core/item.ts";
import { itemOf } from "../core/lookup.ts";
import { voidedBecause } from "../core/stale.ts";
import type { State } from "../core/state.ts";
import { describeGate } from "../core/train/log.ts";
import { dollars, lasting } from "../core/usage.ts";
import type { Said } from "../core/world.ts";
import { limits } from "../limits.ts";
import { featureRules } from "../rules.ts";

/** Adds an event to the latest sentences, in plain words, given the state before it. Bookkeeping has none. */
export function narrate(recent: Sentence[], event: Stamped, before: State): void {
  let said: Said;
  for (const describe of describers) said ??= describe(event, before);
  if (said) remember(recent, { seq: event.seq, at: event.at, item: said[0] ?? null, text: firstLine(said[1]) });
}

const describers = [...featureRules.flatMap(({ describe }) => describe ?? []), describeGate, say];

export function remember(recent: Sentence[], sentence: Sentence): void {
  recent.push(sentence);
  if (recent.length >= 2 * limits.sentences) recent.splice(0, limits.sentences);
}

const firstLine = (text: string): string => (text.trim().split("\n", 1)[0] as string).slice(0, 300).toWellFormed();

function say(event: Event, state: State): Said {
  const { item, worker } = ("assignment" in event && state.assignments[event.assignment]) || {};
  switch (event.type) {
    case "supervisor.started":
      return [null, `the supervisor started, as process ${event.pid}`];
    case "supervisor.stopped":
      return [null, "the supervisor stopped"];
    case "clock.jumped":
      return [null, event.by > 0 ? `the machine slept for ${lasting(event.by)}` : "the clock was set back"];
    case "paused":
      return [null, "paused"];
    case "milestone.pointed":
      return [null, event.milestone ? `pointed at ${event.milestone}` : "pointed at no milestone"];
    case "milestone.paused":
      return [null, `paused the milestone ${event.milestone}`];
    case "cap.set":
      return [null, `set today's cap to ${dollars(event.usd)}`];
    case "resumed":
      return [null, event.cap ? `resumed, with today's cap at ${dollars(event.cap.usd)}` : "resumed"];
    case "issue.seen":
      return seen(event, state.items[event.issue.id]);
    case "evidence.voided":
      return [event.item, voidedBecause[event.input]];

    case "merge.filed":
    case "revert.filed":
      return [event.item, `filed: ${event.title}`];

    case "item.reworded":
      return [event.item, `reworded by you: ${event.subject}`];
    case "item.amended":
      return [event.item, `amended by you, and went to ${event.step}`];
    case "item.moved":
      return [event.item, `went ${event.spends ? "back " : ""}to ${event.step}`];
    case "item.stopped":
      return [event.item, `stopped: ${event.reason}`];
    case "item.escalated":
      return [event.item, `escalated from ${event.from} to ${event.to}: ${event.reason}`];
    case "item.flagged":
    case "item.overspent":
      return [event.item, `flagged: ${event.reason}`];
    case "item.retried":
      return [event.item, event.note ? `sent back${by(event)}: ${event.note.text}` : `retried${by(event)}`];
    case "item.closed":
      return [event.item, event.reason];
    case "assignment.opened":
      return [event.job.item, `${event.job.worker} took it, on ${event.job.model}`];
    case "assignment.asked":
      return [item, `${worker} asks: ${event.question}`];
    case "assignment.nudged":
      return [item, `${event.reason} (${event.nudge})`];
    case "assignment.parked":
      return [item, `${worker} is parked: ${event.reason}`];
    case "assignment.handed-over":
      return [item, `${worker} hands over: ${state.assignments[event.assignment]?.model} ${event.reason}`];
    case "entry.raised":
      return [state.queue[event.entry]?.item, `still needs you: ${state.queue[event.entry]?.text}`];
    case "entry.set-aside":
      return [state.queue[event.entry]?.item, "its question is set aside, and can still be answered"];
    case "assignment.ended":
      return [item, ended(event, worker)];
    case "worker.reported":
      return [state.workers[event.worker]?.item, `${event.worker} reports: ${event.text}`];
    case "worker.replied":
      return [null, `the ${event.worker} says: ${event.text.replaceAll(/\s+/g, " ")}`];
    case "worker.exited":
      return event.exit ? [state.workers[event.worker]?.item, `${event.worker} ${event.exit}`] : undefined;
    case "message.sent":
      return [state.workers[event.worker]?.item, `${event.worker} was told${by(event)}: ${event.text}`];
    case "worker.dismissed":
      return [null, `the ${event.worker} on ${state.workers[event.worker]?.model} is closed, since it ${event.reason}`];
    case "worker.abandoned":
      return [null, `needs you: the window of ${event.worker} could not be closed`];
    case "message.returned":
    case "message.undelivered":
      return [null, `${state.messages[event.message]?.worker}: message not delivered`];
    case "entry.opened":
      return event.entry.held ? undefined : [event.entry.item, `needs you: ${event.entry.text}`];
    case "entry.closed":
      if (event.answer !== undefined) return [state.queue[event.entry]?.item, `answered: ${event.answer}`];
      return event.approved && [state.queue[event.entry]?.item, "approved"];
    case "model.failed": {
      const { model = "", error } = state.workers[event.worker] ?? {};
      const isNew = !state.outages[model] || event.isLong !== state.outages[model].isLong;
      return isNew ? [null, `${model} is ${event.isLong ? "still " : ""}failing: ${error?.text}`] : undefined;
    }
    case "model.recovered":
      return [null, `${event.model} works again`];
    case "task.failed":
      return [null, `${event.task} failed: ${event.error}`];
    case "task.recovered":
      return [null, `${event.task} is no longer failing`];
    case "tracker.failed":
      return [null, `the tracker cannot be read: ${event.error}`];
    case "tracker.recovered":
      return [null, "the tracker can be read again"];
    case "effect.done":
      return done(event, state.effects[event.effect]);
    case "effect.failed":
      return [itemOf(state.effects[event.effect]), `${state.effects[event.effect]?.kind} failed: ${event.error}`];
    default:
      return undefined;
  }
}

function seen({ issue: { id, title }, replaces }: Event<"issue.seen">, item?: Item): Said {
  if (!item || replaces) return [id, `filed${replaces ? " under an old number, and starts clean" : ""}: ${title}`];
  return item.issue.title === title ? undefined : [id, `is now titled: ${title}`];
}

const by = ({ by: role }: { by?: string }): string => (role ? ` by the ${role}` : "");

function ended({ ending }: Event<"assignment.ended">, worker?: string): string {
  if (ending.kind === "done") return `${worker} is done: ${ending.summary}`;
  return ending.kind === "verdict"
    ? [`${worker} says ${ending.verdict}`, ...ending.findings.slice(0, 1)].join(": ")
    : ending.reason;
}

function done({ kind, result }: Outcome, effect?: Effect): Said {
  if (kind === "check") {
    const flaky = result.rungs.filter(wasFlaky).map(({ name }) => `; "${name}" was flaky`);
    const outcome = result.failure === null ? "the checks are green" : `the check "${lastCheck(result)}" is red`;
    return [itemOf(effect), `${outcome}${result.baseRed ? ", on the base too" : ""}${flaky.join("")}`];
  }
  if (kind === "clean" && result.kept) return [itemOf(effect), `its tree is kept: ${result.kept}`];
  if (kind === "push")
    return [itemOf(effect), result.pushed ? "pushed" : "not pushed: the base or the claim had moved"];
}
