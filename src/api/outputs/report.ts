import { hasIssue, type Item } from "../../core/item.ts";
import { sumUsage } from "../../core/usage.ts";
import { Mistake } from "../../errors.ts";
import { archivedItem, archivedItems } from "../../journal/archive.ts";
import { eventsSince } from "../../journal/since.ts";
import { duration } from "../../profile/values.ts";
import { lastActive } from "../../records/activity.ts";
import type { Host } from "../host.ts";
import type { Report } from "../records.ts";
import type { Status } from "../shapes.ts";
import { iso } from "./item.ts";
import { type Tally, tally } from "./period.ts";
import { statusOf } from "./status.ts";

export function reportOf(host: Host, since: string, now: number): Report {
  const from = since === "last-look" ? lastActive(host.paths, now) : startOf(since, now, "since");
  const items = [...archivedItems(host, from), ...Object.values(host.state.items)];
  const row = ({ id, issue, spend }: Item, at: number): Omit<Report["stopped"][number], "reason"> => ({
    id,
    title: issue.title,
    at: iso(at),
    costUsd: sumUsage(Object.values(spend)).usd,
  });
  const landed = items.flatMap((item) =>
    item.landed && item.landed.at >= from && hasIssue(item)
      ? [{ ...row(item, item.landed.at), sha: item.landed.sha, revertedBy: item.revertedBy }]
      : [],
  );
  const stopped = items
    .filter((item) => item.status === "stopped" && item.since >= from)
    .map((item) => ({ ...row(item, item.since), reason: item.reason ?? "" }));
  const cost = landed.reduce((sum, { costUsd }) => sum + costUsd, 0);
  const { spent, rework, flakes, outages } = tally(eventsSince(host.paths.journal, from), from);
  const status = statusOf(host);
  return {
    since: iso(from),
    landed,
    stopped,
    usdPerLanded: landed.length > 0 ? cost / landed.length : null,
    spent: { costUsd: spent.usd, unpricedTurns: spent.unpriced },
    waiting: waitingIn(status, stopped),
    rework: [...Map.groupBy(rework, ({ id }) => id)].map(([id, rounds]) => ({
      id,
      title: (host.state.items[id] ?? archivedItem(host, id))?.issue.title ?? "",
      after: rounds.map(({ why }) => why),
    })),
    flaky: [...Map.groupBy(flakes, ({ test }) => test)].map(([test, met]) => ({
      test,
      items: [...new Set(met.flatMap(({ id }) => id ?? []))],
    })),
    outages: outagesOf(outages, status),
  };
}

/** What does not move now, whenever it came to a halt. What needs a person comes first. */
function waitingIn({ items, queue }: Status, stopped: Report["stopped"]): Report["waiting"] {
  const titles = new Map(items.map(({ id, title }) => [id, title]));
  const listed = new Set(stopped.map(({ id }) => id));
  const asked = queue
    .filter(({ item }) => !item || !listed.has(item))
    .map(({ id, item, text }) => ({ item, title: titles.get(item ?? "") ?? null, entry: id, reason: text }));
  for (const { item } of queue) if (item) listed.add(item);
  const others = items
    .filter(({ id, status }) => status !== "closed" && status !== "running" && !listed.has(id))
    .map(({ id, title, status, reason }) => ({ item: id, title, entry: null, reason: reason ?? status }));
  return [...asked, ...others];
}

/** One row for each thing that failed, with what has been failing since before the period. */
function outagesOf(seen: Tally["outages"], { problems }: Status): Report["outages"] {
  const byCause = Map.groupBy(seen, ({ what }) => what);
  const older = problems.filter(({ task }) => !byCause.has(task));
  return [
    ...older.map(({ task, error, since }) => ({ what: task, error, since, until: null, times: 1 })),
    ...[...byCause].map(([what, all]) => {
      const { error, until } = all.at(-1) as Tally["outages"][number];
      const since = iso(Math.min(...all.map((outage) => outage.since)));
      return { what, error, since, until: until === null ? null : iso(until), times: all.length };
    }),
  ];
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
