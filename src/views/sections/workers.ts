import type { Worker } from "../../api/shapes.ts";
import { clock, oneLine, tokens } from "../../api/text.ts";
import { costText } from "../../core/usage.ts";
import type { Block, Card, Row, Section, Source, Span } from "../model.ts";
import { actionsBlock } from "../offers.ts";
import { dim, facts, itemLink, paragraph, plain, present, toned } from "../parts.ts";

const tones = { starting: "blue", busy: "cyan", idle: "dim", exited: "red" } as const;

export const workers: Section = {
  title: "Workers",
  position: 3,
  empty: "No worker is running. One starts when an item is ready.",
  rows: (source) => source.status.workers.map((worker) => workerRow(worker, source)),
  printed({ workers }) {
    const rows = workers.map(({ name, item, state, costUsd, unpricedTurns, flag, tool }) => [
      name,
      item && `#${item}`,
      state,
      costText({ costUsd, unpricedTurns }),
      flag ?? tool,
    ]);
    return [rows.length > 0 && [["WORKER", "ITEM", "STATE", "COST", "NOTE"], ...rows]];
  },
};

function workerRow(worker: Worker, source: Source): Row {
  const { name, model, state, item, flag, tool, report, costUsd, unpricedTurns } = worker;
  return {
    key: name,
    item,
    name: [
      { text: `${name} `, width: 12 },
      { text: state, tone: tones[state], width: 9 },
      item ? itemLink(item) : { text: "", width: 4 },
      flag ? toned("red", oneLine(flag)) : dim(oneLine(tool ?? report ?? worker.replies?.at(-1)?.text ?? "")),
    ],
    extra: `context ${contextOf(worker).padStart(4)}`,
    costUsd,
    unpricedTurns,
    subject: { worker },
    keywords: model,
    card: () => workerCard(worker, source),
  };
}

function workerCard(worker: Worker, source: Source): Card {
  const { name, model, state, item, flag, tool, report, undelivered } = worker;
  const events = worker.activity.toReversed();
  return {
    title: [plain(name)],
    badge: { text: state, tone: tones[state] },
    blocks: present<Block>(
      paragraph(flag, "red"),
      facts({
        item: item && itemLink(item),
        model,
        context: contextOf(worker),
        cost: costText(worker),
        tool,
        undelivered: undelivered > 0 && String(undelivered),
        "last report": report,
      }),
      actionsBlock([{ worker }], source),
      ...(worker.replies ?? [])
        .toReversed()
        .map(({ at, text }): Block => ({ kind: "text", heading: `Its reply at ${clock(at)}`, lines: [[plain(text)]] })),
      events.length > 0 && { kind: "timeline", events },
    ),
  };
}

const contextOf = ({ contextTokens, contextWindow }: Worker): string =>
  contextWindow ? `${Math.round((100 * contextTokens) / contextWindow)}%` : tokens(contextTokens);

/** What workers have been doing, as their own logs show it, latest first. */
export const activityOf = (all: Worker[]): { at: string; who: Span; text: string }[] =>
  all
    .flatMap(({ name, activity }) => activity.map((call) => ({ ...call, who: toned("cyan", `${name} `) })))
    .sort((a, b) => a.at.localeCompare(b.at))
    .reverse();
