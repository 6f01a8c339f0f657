import type { Entry } from "../../core/entry.ts";
import type { Item } from "../../core/item.ts";
import { entriesOf } from "../../core/lookup.ts";
import { sumUsage } from "../../core/usage.ts";
import { assistantsOf } from "../../core/world.ts";
import type { Host } from "../host.ts";

import type * as shapes from "../shapes.ts";

export const iso = (at: number): string => new Date(at).toISOString();

const views = new WeakMap<Item, shapes.Item>();

/** The same object for as long as the item looks the same, so that a watcher is sent only what changed. */
export function itemView(host: Host, item: Item): shapes.Item {
  const entry =
    item.status === "asking" ? entriesOf(host.state, item).find(({ kind }) => kind !== "notice") : undefined;
  const isHeld = entry !== undefined && isKeptBack(host, entry);
  const reason = isHeld
    ? `its question is with the ${assistantsOf(host)[0]?.role}, and comes to you unless a ruling settles it`
    : (entry?.text ?? reasonOf(host, item));
  const known = views.get(item);
  if (known?.reason === reason) return known;
  const { usd, unpriced } = sumUsage(Object.values(item.spend));
  const view: shapes.Item = {
    id: item.id,
    title: item.issue.title,
    step: item.step,
    status: (item.status === "running" && reason) || isHeld ? "waiting" : item.status,
    reason,
    costUsd: usd,
    unpricedTurns: unpriced,
    since: iso(item.since),
    flag: item.stepRun.flag ?? item.overBudget,
    milestone: item.issue.milestone,
    landed: item.revertedBy ? null : (item.landed?.sha ?? null),
  };
  views.set(item, view);
  return view;
}

/** An assistant cannot settle a question while no supervisor runs, so then the person sees it. */
export const isKeptBack = ({ supervisor }: Host, { held, type }: Entry): boolean =>
  Boolean(held) && (supervisor !== null || type !== "question");

function reasonOf({ waits, supervisor }: Host, item: Item): string | null {
  if (item.status !== "queued" && item.status !== "running") return item.reason;
  const reason = supervisor?.stalled ?? waits.get(item.id) ?? null;
  const wouldMove = !reason || /^waits for (a free|its turn)/.test(reason);
  return !supervisor && wouldMove ? "no supervisor is running; `pipeline up` starts one" : reason;
}
