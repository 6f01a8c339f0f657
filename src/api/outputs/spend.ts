import { capToday, spentToday } from "../../core/budget.ts";
import { type Account, accountOf } from "../../core/items/account.ts";
import { type Spent, sumUsage } from "../../core/usage.ts";
import { assistantsOf } from "../../core/world.ts";
import { archivedSpend } from "../../journal/archive.ts";
import type { Host } from "../host.ts";
import type * as shapes from "../shapes.ts";

type Line = Spent & { under: string; key: string };

export function spendOf(host: Host): shapes.Spend {
  const { state, profile, features } = host;
  const archived = archivedSpend(host);
  const now = Date.now();
  const linesOf = (under: string, book: Record<string, Spent>): Line[] =>
    Object.entries(book).map(([key, spent]) => ({ ...spent, under, key }));
  const daily = [...archived.days, ...Object.entries(state.days)].flatMap(([day, book]) => linesOf(day, book));
  const accounts = [...archived.items, ...Object.values(state.items).map(accountOf)];
  const itemised = accounts.flatMap(({ id, spend }) => linesOf(id, spend));
  const bySteps = itemised.flatMap((line) =>
    Object.entries(line.steps ?? { [line.role]: line.usage }).map(([key, usage]) => ({ ...line, key, usage })),
  );
  const byId = new Map(accounts.map((account) => [account.id, account]));
  const accountsOf = (lines: Line[]): Account[] => [...new Set(lines.flatMap(({ under }) => byId.get(under) ?? []))];
  const ofAssistants = daily
    .filter((line) => assistantsOf({ features }).some(({ role }) => role === line.role))
    .map((line) => ({ ...line, key: line.role }));
  return {
    todayUsd: spentToday(state, now),
    capUsd: capToday(state, profile.budget.daily_usd, now),
    total: usageView(daily),
    byDay: shares(daily, "under").sort((a, b) => a.name.localeCompare(b.name)),
    byItem: shares(itemised, "under"),
    byWorker: shares([...itemised, ...ofAssistants], "key"),
    byRole: shares(daily, "role"),
    byModel: shares(daily, "model").map((share) => {
      const worked = accountsOf(itemised.filter(({ model }) => model === share.name));
      return withReturns(
        share,
        worked.map((account) => creditedTo(share.name, account)),
      );
    }),
    byStep: shares(bySteps, "key").map((share) =>
      withReturns(share, accountsOf(bySteps.filter(({ key }) => key === share.name))),
    ),
  };
}

/** An issue that another model took over and finished did not land for the one that began it. */
function creditedTo(model: string, account: Account): Account {
  const wasReplaced = account.landed && account.writers.includes(model) && account.writer !== model;
  return wasReplaced ? { ...account, landed: false, firstAttempt: false } : account;
}

function withReturns(share: shapes.Spend["byDay"][number], accounts: Account[]): shapes.Spend["byStep"][number] {
  const { costUsd, input, cacheRead, cacheWrite } = share;
  const landed = accounts.filter((account) => account.landed).length;
  const decided = accounts.filter(({ firstAttempt }) => firstAttempt !== null);
  return {
    ...share,
    issues: accounts.length,
    landed,
    usdPerLanded: ratio(costUsd, landed),
    firstAttemptShare: ratio(decided.filter(({ firstAttempt }) => firstAttempt).length, decided.length),
    cacheShare: ratio(cacheRead, input + cacheRead + cacheWrite),
  };
}

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** Dearest first. */
const shares = (lines: Line[], by: Exclude<keyof Line, "usage" | "steps">): shapes.Spend["byDay"] =>
  [...Map.groupBy(lines, (line) => line[by])]
    .map(([name, group]) => ({ name, ...usageView(group) }))
    .sort((a, b) => b.costUsd - a.costUsd);

export function usageView(parts: Spent[]): shapes.Usage {
  const { usd, unpriced, ...counts } = sumUsage(parts);
  return { costUsd: usd, ...counts, unpricedTurns: unpriced };
}
