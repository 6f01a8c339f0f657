import { deadline } from "../deadlines.ts";
import type { Event } from "../events.ts";
import { get, isHandled, messagesTo } from "../lookup.ts";
import type { Message, Worker } from "../worker.ts";
import { firstOf, type Rule, start, type World } from "../world.ts";
import { awaitsProvider } from "./outages.ts";

/** The first ring, and three more. */
const mostRings = 4;

/** Rings each message in the order sent, and again while its worker sits idle without having logged it. */
export const deliverMessages: Rule = (world) => {
  const pending = Object.values(world.state.messages).filter((message) => !message.undelivered);
  return firstOf(pending, (message) => deliver(world, message, pending));
};

function deliver(world: World, message: Message, pending: Message[]): Event[] {
  const { state, profile, backedOff } = world;
  const worker = get(state.workers, message.worker);
  const { window } = worker;
  if (!window || isHandled(state, worker)) {
    return [];
  }
  const patience = profile.watchdog.ring;
  const giveUp: Event[] = [{ type: "message.undelivered", message: message.id }];
  if (!window.ready) return backedOff(deadline(world, worker.activeAt, patience * mostRings)) ? giveUp : [];

  const ring = start({ kind: "ring", worker: worker.name, message: message.id });
  if (message.rings === 0) {
    const unsent = pending.filter((other) => other.worker === worker.name && other.rings === 0);
    const isNext = unsent[0] === message;
    const unprepared = "brief" in message.body && !state.assignments[message.body.brief]?.prepared;
    if (!isNext || unprepared) return [];
    // A brief waits for the turn before it to end, so that each turn's cost falls on one item.
    if ("brief" in message.body && (worker.busy || awaitsCache(world, worker))) return [];
    return "text" in message.body || worker.busy || !awaitsProvider(world, worker) ? ring : [];
  }
  if (worker.busy || !backedOff(deadline(world, Math.max(message.rungAt, worker.activeAt), patience))) return [];
  return message.rings < mostRings ? ring : giveUp;
}

/** Providers keep a prefix for about this long. */
const cacheLife = 300_000;

/** Requests that are sent together all miss the cache, so with a cold one the first worker goes alone. */
function awaitsCache({ state, profile, now, backedOff, waits }: World, worker: Worker): boolean {
  const peers = Object.values(state.workers).filter(
    (other) => other.model === worker.model && other.role === worker.role,
  );
  if (peers.some(({ usage, activeAt }) => usage.turns > 0 && now - activeAt < cacheLife)) return false;
  const first = peers.find(
    (other) => other !== worker && (other.busy || messagesTo(state, other).some(({ rings }) => rings > 0)),
  );
  if (!first || backedOff(worker.activeAt + profile.watchdog.warm_up)) return false;
  if (worker.item) waits.set(worker.item, `waits for the first reply to ${first.name}, which fills the prompt cache`);
  return true;
}
