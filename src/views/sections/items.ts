import type { Detail, Item } from "../../api/shapes.ts";
import { cacheHits, plural, shortened } from "../../api/text.ts";
import { costText } from "../../core/usage.ts";
import { evidence } from "../evidence.ts";
import {
  type Badge,
  type Block,
  type Card,
  type Known,
  type Section,
  type Source,
  type Summary,
  sectionTitles,
} from "../model.ts";
import { actionsBlock, subjectsOf } from "../offers.ts";
import { dim, itemLink, paragraph, plain, present } from "../parts.ts";
import { entryBlock } from "./queue.ts";
import { activityOf } from "./workers.ts";

/** What needs a person comes first, then what moves, what has ended, and what has not begun. */
const order: Item["status"][] = ["asking", "stopped", "running", "waiting", "closed", "queued"];

export const items: Section = {
  title: sectionTitles.items,
  position: 1,
  empty: "Nothing is open, and nothing closed in the last two days.",
  page: { cardOf: itemCard },
  rows(source) {
    const byStatus = Object.groupBy(source.status.items, ({ status }) => status);
    byStatus.closed?.sort((a, b) => (a.since < b.since ? 1 : -1));
    return order
      .flatMap((status) => byStatus[status] ?? [])
      .map((item) =>
        Object.assign(itemSummary(item), {
          subject: { item },
          keywords: `${item.step ?? ""} ${item.status}`,
          card: () => itemCard(item.id, source),
        }),
      );
  },
  printed({ items }) {
    const rows = items.map(({ id, title, step, status, reason, flag, costUsd, unpricedTurns }) => [
      `#${id}`,
      shortened(title, 40),
      step,
      status,
      costText({ costUsd, unpricedTurns }),
      reason ?? flag,
    ]);
    if (rows.length === 0) return ['Nothing is open. File an issue with `pipeline add "<title>"`.'];
    return [[["ITEM", "TITLE", "STEP", "STATUS", "COST", "WHY"], ...rows]];
  },
};

function itemSummary(item: Item): Summary {
  const { id, title, status, reason, since, costUsd, unpricedTurns } = item;
  return {
    key: id,
    item: id,
    name: [itemLink(id), status === "closed" ? dim(title) : plain(title)],
    state: stateOf(item),
    note: status !== "closed" && reason ? reason : undefined,
    at: since,
    costUsd,
    unpricedTurns,
  };
}

/** The first of some items, as a list inside a card. */
export const itemsBlock = (all: Item[]): Block => ({ kind: "rows", rows: all.slice(0, 200).map(itemSummary) });

export function stateOf({ status, step, landed, flag, allows }: Item): Badge {
  switch (status) {
    case "asking":
      return {
        mark: "?",
        text: (allows?.includes("land") ?? step === "land") ? "ready to land" : "asking",
        tone: "yellow",
      };
    case "stopped":
      return { mark: "✗", text: "stopped", tone: "red" };
    case "running":
      return flag
        ? { mark: "⚑", text: `stuck at ${step}`, tone: "red" }
        : { mark: "●", text: step ?? status, tone: "cyan" };
    case "waiting":
    case "queued":
      return { mark: "○", text: status, tone: "dim" };
    case "closed":
      return landed ? { mark: "✓", text: "landed", tone: "green" } : { mark: "–", text: "closed", tone: "dim" };
  }
}

export function itemCard(id: string, source: Source): Card {
  const detail = source.read("show", { item: id });
  const { title = "" } = detail ?? source.status.items.find((item) => item.id === id) ?? {};
  return { title: [dim(`#${id} `), plain(title)], blocks: detail ? detailBlocks(detail, source) : [] };
}

export function detailBlocks(detail: Detail, known: Known): Block[] {
  const { id, reason, flag, usage, body, log } = detail;
  const { status } = known;
  const entries = status.queue.filter(({ item }) => item === id);
  const activity = activityOf(status.workers.filter(({ item, state }) => item === id && state === "busy"));
  const cost = `${costText(usage)} in ${plural(usage.turns, "turn")} · cache hits ${cacheHits(usage)}`;
  return present<Block>(
    stepsBlock(detail),
    ...entries.map((entry) => entryBlock(entry, status)),
    !entries.some(({ text }) => text === reason) && paragraph(reason, detail.status === "stopped" ? "red" : "dim"),
    paragraph(flag && `⚑ ${flag}`, "red"),
    ...evidence(detail),
    actionsBlock(subjectsOf(id, status), known),
    usage.turns > 0 && paragraph(cost, "dim"),
    activity.length > 0 && { kind: "timeline", heading: "Activity", events: activity.slice(0, 6) },
    body && { kind: "markdown", heading: "Issue", text: body },
    log.length > 0 && { kind: "timeline", heading: "History", events: log.toReversed() },
  );
}

function stepsBlock({ steps, status }: Detail): Block {
  const here = status === "stopped" ? "red" : status === "asking" ? "yellow" : "cyan";
  const tones = { done: "green", here, ahead: "dim" } as const;
  return { kind: "steps", steps: steps.map((step) => ({ ...step, tone: tones[step.state] })) };
}
