import type { Profile } from "../profile/schema.ts";
import type { Item } from "./item.ts";
import type { State } from "./state.ts";
import { dayOf, dollars, sumUsage } from "./usage.ts";
import type { Worker } from "./worker.ts";
import type { World } from "./world.ts";

export const hour = 3_600_000;

export const spentToday = (state: State, now: number): number =>
  sumUsage(Object.values(state.days[dayOf(now)] ?? {})).usd;

export const capToday = (state: Pick<State, "raisedCap">, dailyUsd: number, now: number): number =>
  state.raisedCap?.day === dayOf(now) ? state.raisedCap.usd : dailyUsd;

/** Sums of prices are not exact, and a cap that is a hair away has been reached. */
export const reached = (spent: number, cap: number): boolean => spent >= cap - 1e-9;

export const atDailyCap = ({ state, profile, now }: World): boolean =>
  reached(spentToday(state, now), capToday(state, profile.budget.daily_usd, now));

export const tokensInHour = (tokens: State["tokens"], now: number): number =>
  tokens.reduce((sum, { at, count }) => (at > now - hour ? sum + count : sum), 0);

/** Why no model may be called by anyone now. */
export function outOfMoney(world: World): string | undefined {
  const { state, profile, now } = world;
  if (atDailyCap(world)) {
    world.due(new Date(now).setHours(24, 0, 0, 0));
    const cap = dollars(capToday(state, profile.budget.daily_usd, now));
    return `today's cap of ${cap} is reached; it carries on tomorrow, or after \`pipeline resume --raise-cap <usd>\``;
  }
  const most = profile.budget.tokens_per_hour;
  if (most && tokensInHour(state.tokens, now) >= most) {
    world.backedOff((state.tokens.find(({ at }) => at > now - hour)?.at ?? now) + hour);
    return `the limit of ${most} tokens an hour is reached; it carries on as the hour passes`;
  }
}

type Allowance = { usd: number; unpriced: number };

/** What a model may still spend on one task of an item. A worker that takes over inherits it, so no handover lifts a cap. */
export function allowance(profile: Profile, item: Item, { task, model }: Pick<Worker, "task" | "model">): Allowance {
  const { usd = 0, unpriced = 0 } = item.used[`${task} ${model}`] ?? {};
  return { usd: workerCap(profile, item) - usd, unpriced: profile.budget.unpriced_turns - unpriced };
}

/** An assistant has no item, so its cap is for a day. */
export function dailyAllowance(state: State, { budget }: Profile, role: string, now: number): Allowance {
  const today = Object.values(state.days[dayOf(now)] ?? {});
  const { usd, unpriced } = sumUsage(today.filter((spent) => spent.role === role));
  return { usd: budget.worker_usd - usd, unpriced: budget.unpriced_turns - unpriced };
}

export function overWorkerCap(
  profile: Profile,
  item: Item,
  worker: Pick<Worker, "task" | "model">,
): string | undefined {
  const { usd, unpriced } = allowance(profile, item, worker);
  if (reached(0, usd)) return `reached its cap of ${dollars(workerCap(profile, item))} on this item`;
  if (unpriced <= 0) return `has no price, and reached its ${profile.budget.unpriced_turns} turns on this item`;
}

export const isFull = ({ watchdog }: Profile, { context, contextWindow }: Worker, share = 1): boolean =>
  context >= (contextWindow ?? Infinity) * watchdog.context * share;

const workerCap = ({ steps, budget }: Profile, item: Item): number =>
  steps.find(({ name }) => name === item.step)?.worker_usd ?? budget.worker_usd;
