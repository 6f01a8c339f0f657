import type { Entry } from "../../core/entry.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { entriesOf, entryOfType, stepOf, usageOf } from "../../core/lookup.ts";
import { waitsForSlot, waitsForTurn } from "../../core/steps/moves.ts";
import { joinedAt } from "../../core/train/members.ts";
import { assistantsOf } from "../../core/world.ts";
import { present } from "../../views/parts.ts";
import type { Host } from "../host.ts";
import type * as shapes from "../shapes.ts";

export const iso = (at: number): string => new Date(at).toISOString();

const views = new WeakMap<Item, shapes.Item>();

/** The same object for as long as the item looks the same, so that a watcher is sent only what changed. */
export function itemView(host: Host, item: Item): shapes.Item {
  const entry =
    item.status === "asking" ? entriesOf(host.state, item).find(({ kind }) => kind !== "notice") : undefined;
  const isHeld = entry !== undefined && isWithAssistant(entry, host.supervisor !== null);
  const reason = isHeld
    ? `its question is with the ${assistantsOf(host)[0]?.role}, and comes to you unless a ruling settles it`
    : (entry?.text ?? reasonOf(host, item));
  const known = views.get(item);
  const allows = present<shapes.Allowed>(
    entry?.kind === "land" && "land",
    mayRetry(host, item) && "retry",
    maySendBack(item) && "send-back",
  );
  if (known?.reason === reason && known.allows?.join() === allows.join()) return known;
  const { usd, unpriced } = usageOf(item);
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
    allows,
  };
  views.set(item, view);
  return view;
}

/** The entry about the red base that an item waits for, if it does. */
export const redBaseOf = ({ state }: Host, item: Item): Entry | undefined =>
  item.stepRun.results.check?.baseRed || joinedAt(item) ? entryOfType(state, "red-base") : undefined;

export function mayRetry(host: Host, item: Item): boolean {
  const { state, profile } = host;
  const isOffered = entriesOf(state, item).some(({ choices }) => choices.some(({ action }) => action === "retry"));
  // A landing that is flagged for its wait can begin again. Any other step may have work under way.
  const waitsToLand = item.stepRun.flag && stepOf(profile, item)?.kind === "land" && state.landing !== item.id;
  return item.status === "stopped" || isOffered || Boolean(waitsToLand || redBaseOf(host, item));
}

export const maySendBack = (item: Item): boolean =>
  item.step !== null && item.status !== "closed" && !item.landed && hasIssue(item);

/** An assistant cannot settle a question while no supervisor runs, so then the person sees it. */
export const isWithAssistant = ({ held, type }: Entry, isSupervised: boolean): boolean =>
  Boolean(held) && (isSupervised || type !== "question");

function reasonOf({ waits, supervisor }: Host, item: Item): string | null {
  if (item.status !== "queued" && item.status !== "running") return item.reason;
  const reason = supervisor?.stalled ?? waits.get(item.id) ?? null;
  const wouldMove = !reason || [waitsForSlot, waitsForTurn].some((start) => reason.startsWith(start));
  return !supervisor && wouldMove ? "no supervisor is running; `pipeline up` starts one" : reason;
}
