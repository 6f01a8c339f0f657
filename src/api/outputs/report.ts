import { hasIssue, type Item } from "../../core/item.ts";
import { sumUsage } from "../../core/usage.ts";
import { Mistake } from "../../errors.ts";
import { archivedItems } from "../../journal/archive.ts";
import { duration } from "../../profile/values.ts";
import type { Host } from "../host.ts";
import type { Report } from "../shapes.ts";
import { iso } from "./item.ts";

export function reportOf(host: Host, since: string, now: number): Report {
  const from = startOf(since, now, "since");
  const items = [...archivedItems(host, from), ...Object.values(host.state.items)];
  const row = ({ id, issue, spend }: Item, at: number): Omit<Report["landed"][number], "sha"> => ({
    id,
    title: issue.title,
    at: iso(at),
    costUsd: sumUsage(Object.values(spend)).usd,
  });
  const landed = items.flatMap((item) =>
    item.landed && item.landed.at >= from && hasIssue(item)
      ? [{ ...row(item, item.landed.at), sha: item.landed.sha }]
      : [],
  );
  const stopped = items
    .filter((item) => item.status === "stopped" && item.since >= from)
    .map((item) => ({ ...row(item, item.since), reason: item.reason ?? "" }));
  const cost = landed.reduce((sum, { costUsd }) => sum + costUsd, 0);
  const flakes = items
    .filter((item) => item.since >= from)
    .flatMap(({ id, checks }) =>
      Object.values(checks).flatMap(({ proof }) => proof?.flaky?.map((test) => ({ test, id })) ?? []),
    );
  const flaky = [...Map.groupBy(flakes, ({ test }) => test)].map(([test, met]) => ({
    test,
    items: [...new Set(met.map(({ id }) => id))],
  }));
  return { since: iso(from), landed, stopped, flaky, usdPerLanded: landed.length > 0 ? cost / landed.length : null };
}

/** The time that the value of an option names: a date, or a duration before now. */
export function startOf(since: string, now: number, option: string): number {
  const days = /^(\d{1,4})d$/.exec(since)?.[1];
  const ago = days ? Number(days) * 86_400_000 : duration.safeParse(since).data;
  if (ago !== undefined) return now - ago;
  const [, day, time = "T00:00"] = /^(\d{4}-\d\d-\d\d)([T ].+)?$/.exec(since) ?? [];
  const at = day ? Date.parse(`${day}T${time.slice(1)}`) : Number.NaN;
  // Date.parse rolls 30 February over into March.
  if (day && !Number.isNaN(at) && iso(Date.parse(day)).startsWith(day)) return at;
  throw new Mistake(
    `${option}: expected a duration such as "12h" or "7d", or a date such as "2027-01-31", but found "${since}"`,
  );
}
