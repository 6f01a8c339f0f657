import type { Profile } from "../../profile/schema.ts";
import { hour } from "../budget.ts";
import type { Event } from "../events.ts";
import { get, messagesTo, providerOf } from "../lookup.ts";
import { notify } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { ModelOutage, State } from "../state.ts";
import { timeOf } from "../usage.ts";
import type { Worker } from "../worker.ts";
import { firstOf, type Rule, type World } from "../world.ts";

// An outage is a fault of a provider that should pass by itself. It is waited out for as long as it takes.

/** After this many failed calls in a row, work goes to the next model of the list. */
const failuresBeforeFallback = 5;
/** A wait of up to this long is a rate limit, which a provider may apply to all of its models. */
const shortWait = 60_000;

/** The longest delay between two tries: five minutes, unless `watchdog.backoff` is made shorter. */
export const longestDelay = ({ watchdog }: Profile): number => Math.min(150 * watchdog.backoff, 300_000);

/** Doubles with each failure. The jitter is drawn from the instant of the failure, so that `plan` stays pure. */
export function delayAfter(profile: Profile, failures: number, at: number): number {
  const jitter = 0.5 + (((at % 1009) * 389) % 1009) / 2018;
  return Math.ceil(Math.min(profile.watchdog.backoff * 2 ** (failures - 1), longestDelay(profile)) * jitter);
}

/** Records a failed call. Calls that were already in flight when the last one failed do not lengthen the delay. */
export function noteOutage({ state, profile }: World, worker: Worker, retryAfter: number | undefined): Event[] {
  const { name, model, activeAt: at } = worker;
  const known = state.outages[model];
  const isNewTry = !known || at >= known.nextAt;
  const failures = (known?.failures ?? 0) + Number(isNewTry);
  const nextAt = Math.max(isNewTry ? at + delayAfter(profile, failures, at) : known.nextAt, retryAfter ?? 0);
  const isLong = known?.isLong || failures >= failuresBeforeFallback || nextAt - at > 5 * shortWait;
  const error = worker.error?.text;
  const isFirstLong = isLong && !outagesAt(state, model).some((outage) => outage.isLong);
  const notification = isFirstLong
    ? `${model} is failing. It is tried again until it works, and nothing is needed from you.\n\n${error ?? ""}`
    : undefined;
  return [{ type: "model.failed", worker: name, model, error, failures, nextAt, retryAfter, isLong, notification }];
}

/** An outage is over once a call that was made after its last delay has had a whole reply. */
export const noteRecovery: Rule = ({ state }) =>
  firstOf(Object.entries(state.outages), ([model, { nextAt }]) =>
    Object.values(state.workers).some((worker) => worker.model === model && worker.repliedAt >= nextAt)
      ? [{ type: "model.recovered", model }]
      : [],
  );

export const outageReducers: Reducers = {
  on: {
    "model.failed"(state, { worker: name, failures, nextAt, retryAfter = 0, isLong, notification }, at) {
      const worker = get(state.workers, name);
      const { model } = worker;
      const error = worker.error?.text ?? "";
      const known = state.outages[model];
      const since = known?.since ?? at;
      const asked = Math.max(retryAfter, known?.retryAfter ?? 0);
      state.outages[model] = { error, since, lastAt: at, failures, nextAt, retryAfter: asked, isLong };
      if (worker.error) worker.error.noted = true;
      const assignment = state.assignments[worker.assignment ?? ""];
      if (assignment) assignment.failedCalls = 0;
      if (notification) notify(state, { kind: "notice", item: null, text: notification }, at);
    },
    "model.recovered"(state, { model }, at) {
      delete state.outages[model];
      // The wait does not count towards an item being stuck.
      for (const assignment of Object.values(state.assignments)) if (assignment.model === model) assignment.since = at;
    },
    "model.rested"(state, { model, until, reason }) {
      state.resting[model] = { until, reason };
    },
  },
};

const outagesAt = ({ outages }: State, model: string): ModelOutage[] =>
  Object.entries(outages).flatMap(([other, outage]) => (providerOf(other) === providerOf(model) ? outage : []));

/** The time before which nobody may call a model, not even in the middle of a turn. One failure alone stops no turn. */
export function notBefore(state: State, model: string): number {
  const own = state.outages[model];
  const shared = outagesAt(state, model).filter(({ retryAfter, lastAt }) => retryAfter - lastAt <= shortWait);
  const ownDelay = own && own.failures > 1 ? own.nextAt : (own?.retryAfter ?? 0);
  return Math.max(ownDelay, ...shared.map(({ retryAfter }) => retryAfter));
}

/** Why a turn on a model may not start now. During an outage, one worker tries for the provider while the others wait. */
export function whyNotCall(world: World, model: string, except?: Worker): string | undefined {
  const { state } = world;
  const outage = state.outages[model];
  const nextAt = Math.max(outage?.nextAt ?? 0, notBefore(state, model));
  const cause = outage ? `is failing: ${outage.error}` : "has to wait, as its provider asked";
  if (!waitFor(world, nextAt)) return `is next tried at ${timeOf(nextAt)}, and ${cause}`;
  const trying =
    outage && Object.values(state.workers).find((other) => other !== except && isTrying(state, other, model));
  return trying && `is being tried by ${trying.name}, and ${cause}`;
}

/** Whether a worker has to wait before its next turn. Its item shows why. */
export function awaitsProvider(world: World, worker: Worker): boolean {
  const reason = whyNotCall(world, worker.model, worker);
  if (reason && worker.item) world.waits.set(worker.item, `${worker.model} ${reason}`);
  return reason !== undefined;
}

function isTrying(state: State, worker: Worker, model: string): boolean {
  if (!state.outages[worker.model] || providerOf(worker.model) !== providerOf(model)) return false;
  const isCalling = worker.busy && worker.tools.length === 0;
  return isCalling || messagesTo(state, worker).some(({ rings, undelivered }) => rings > 0 && !undelivered);
}

/** Whether a time has come. `run --until-idle` stays for a wait of up to a quarter of an hour. */
export const waitFor = (world: World, until: number): boolean =>
  until - world.now <= hour / 4 ? world.backedOff(until) : world.due(until);
