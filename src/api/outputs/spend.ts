import { capToday, spentToday } from "../../core/budget.ts";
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
  const itemised = [
    ...archived.items.flatMap(([id, book]) => linesOf(id, book)),
    ...Object.values(state.items).flatMap((item) => linesOf(item.id, item.spend)),
  ];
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
    byModel: shares(daily, "model"),
  };
}

/** Dearest first. */
const shares = (lines: Line[], by: Exclude<keyof Line, "usage">): shapes.Spend["byDay"] =>
  [...Map.groupBy(lines, (line) => line[by])]
    .map(([name, group]) => ({ name, ...usageView(group) }))
    .sort((a, b) => b.costUsd - a.costUsd);

export function usageView(parts: Spent[]): shapes.Usage {
  const { usd, unpriced, ...counts } = sumUsage(parts);
  return { costUsd: usd, ...counts, unpricedTurns: unpriced };
}
