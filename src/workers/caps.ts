import {
  allowance,
  capToday,
  dailyAllowance,
  hour,
  isFull,
  reached,
  spentToday,
  tokensInHour,
} from "../core/budget.ts";
import { get } from "../core/lookup.ts";
import type { State } from "../core/state.ts";
import { addUsage, countedTokens, dayOf, noUsage, timeOf, type Usage } from "../core/usage.ts";
import { notBefore } from "../core/workers/outages.ts";
import type { Profile } from "../profile/schema.ts";

/**
 * The caps, and what had been spent when each worker's log was read to an offset. An agent adds what the logs have
 * gained since, so it knows the whole fleet's spend before each model call, with or without a supervisor.
 */
export type Caps = Pick<State, "raisedCap" | "tokens"> & {
  dailyUsd: number;
  tokensPerHour?: number;
  day: string;
  spentUsd: number;
  workers: Record<
    string,
    { offset: number; usd: number; unpriced: number; full: boolean; daily?: boolean; notBefore?: number }
  >;
};

export type Charge = { at: number; usage: Usage };

export function capsOf(state: State, profile: Profile, now: number): Caps {
  const workers = Object.values(state.workers).map((worker) => {
    const left = worker.item
      ? allowance(profile, get(state.items, worker.item), worker)
      : dailyAllowance(state, profile, worker.role, now);
    const full = worker.assignment !== null && isFull(profile, worker);
    return [
      worker.name,
      { offset: worker.offset, ...left, full, daily: !worker.item, notBefore: notBefore(state, worker.model) },
    ];
  });
  const { daily_usd: dailyUsd, tokens_per_hour: tokensPerHour } = profile.budget;
  const { raisedCap, tokens } = state;
  return {
    dailyUsd,
    tokensPerHour,
    raisedCap,
    tokens,
    day: dayOf(now),
    spentUsd: spentToday(state, now),
    workers: Object.fromEntries(workers),
  };
}

/** Why a worker may not call its model now, if it may not. */
export function capReached(
  caps: Caps,
  name: string,
  since: (worker: string, offset: number) => Charge[],
  now: number,
): string | undefined {
  const own = caps.workers[name];
  if (!own) return "this worker has been dismissed";
  if (now < (own.notBefore ?? 0)) return `its provider is next tried at ${timeOf(own.notBefore as number)}`;
  const charges = Object.entries(caps.workers).flatMap(([worker, { offset }]) =>
    since(worker, offset).map((charge) => ({ ...charge, worker })),
  );
  const total = (counts: (charge: (typeof charges)[number]) => boolean): Usage =>
    charges.filter(counts).reduce((sum, { usage }) => addUsage(sum, usage), noUsage());

  const today = (caps.day === dayOf(now) ? caps.spentUsd : 0) + total(({ at }) => dayOf(at) === dayOf(now)).usd;
  if (reached(today, capToday(caps, caps.dailyUsd, now))) return "today's cap is reached";
  const tokens = tokensInHour(caps.tokens, now) + countedTokens(total(({ at }) => at > now - hour));
  if (tokens >= (caps.tokensPerHour ?? Infinity)) return "the limit of tokens an hour is reached";
  const mine = total(({ worker }) => worker === name);
  if (reached(mine.usd, own.usd) || mine.unpriced >= own.unpriced)
    return own.daily ? `the ${name}'s cap for today is reached` : "this worker's cap on its item is reached";
  if (own.full) return "this worker's context is full";
}
