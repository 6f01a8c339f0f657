import type { Spend } from "../../api/shapes.ts";
import { cacheHits, dollars, plural, tokens } from "../../api/text.ts";
import { costText } from "../../core/usage.ts";
import { type Block, type Printed, type Row, type Section, type Span, sectionTitles, type Table } from "../model.ts";
import { dim, itemLink, plain } from "../parts.ts";

const titles = { byDay: "By day", byItem: "By item", byRole: "By role", byModel: "By model", byWorker: "By worker" };
type Breakdown = keyof typeof titles;
const breakdowns = Object.keys(titles) as Breakdown[];

export const spend: Section = {
  title: sectionTitles.spend,
  position: 4,
  empty: "No model has been called yet.",
  widest: 44,
  rows: ({ read }) => breakdowns.map((by) => breakdownRow(by, read("spend", {}))),
  page({ read }) {
    const spent = read("spend", {});
    if (!spent) return [];
    const charts = breakdowns.map((by) => ({
      title: [plain(titles[by]), dim(spent[by].length > 30 ? ` (30 of ${spent[by].length})` : "")],
      blocks: [chart(by, spent, 30)],
    }));
    return [{ title: [], blocks: [totals(spent)], wide: true }, ...(spent.total.turns > 0 ? charts : [])];
  },
};

function breakdownRow(by: Breakdown, spent: Spend | undefined): Row {
  const [top] = spent ? sharesOf(by, spent) : [];
  const name = [plain(titles[by])];
  // The chosen chart is whole, and the tops of the others follow it.
  const others = (all: Spend): Block[] =>
    breakdowns
      .filter((other) => other !== by && all[other].length > 0)
      .map((other) => ({ ...chart(other, all, 5), heading: titles[other] }));
  return {
    key: by,
    name,
    right: top && [dim(nameOf(by, top.name).text.trim()), plain(`  ${costText(top)}`)],
    card: () => ({ title: name, blocks: spent ? [totals(spent), chart(by, spent, 100), ...others(spent)] : [] }),
  };
}

const sharesOf = (by: Breakdown, spent: Spend): Spend["byDay"] => (by === "byDay" ? spent[by].toReversed() : spent[by]);
const nameOf = (by: Breakdown, name: string): Span => (by === "byItem" ? itemLink(name) : plain(name));

function totals({ todayUsd, capUsd, total }: Spend): Block {
  const { costUsd, turns, unpricedTurns, input, cacheRead, cacheWrite, output } = total;
  const unpriced = unpricedTurns > 0 ? `, ${unpricedTurns} unpriced` : "";
  const figures = [
    { label: "Today", value: dollars(todayUsd), note: `of ${dollars(capUsd)}` },
    { label: "In all", value: dollars(costUsd), note: `in ${plural(turns, "turn")}${unpriced}` },
    { label: "Cache hits", value: cacheHits(total), note: `${tokens(cacheRead)} read, ${tokens(cacheWrite)} written` },
    { label: "Tokens", value: tokens(input + output), note: `${tokens(input)} fresh, ${tokens(output)} out` },
  ];
  return { kind: "figures", figures };
}

function chart(by: Breakdown, spent: Spend, mostBars: number): Block {
  const shares = sharesOf(by, spent).slice(0, mostBars);
  if (shares.length === 0) return { kind: "text", lines: [[dim(spend.empty)]] };
  const most = Math.max(...shares.map(({ costUsd }) => costUsd));
  const bars = shares.map(({ name, costUsd, unpricedTurns }) => ({
    name: nameOf(by, name),
    share: costUsd / most || 0,
    value: costText({ costUsd, unpricedTurns }),
  }));
  return { kind: "chart", bars };
}

export function printedSpend(spent: Spend): Printed {
  const { todayUsd, capUsd, total } = spent;
  const part = (by: Breakdown, shares: Spend["byDay"]): Table => [
    [],
    [titles[by].replace("By ", "").toUpperCase(), "COST", "TURNS", "FRESH", "CACHE READ", "CACHE WRITE", "OUTPUT"],
    ...shares.map(({ name, costUsd, unpricedTurns, turns, input, cacheRead, cacheWrite, output }) => [
      nameOf(by, name).text,
      dollars(costUsd) + (unpricedTurns > 0 ? ` (${unpricedTurns} unpriced)` : ""),
      String(turns),
      ...[input, cacheRead, cacheWrite, output].map(tokens),
    ]),
  ];
  const parts = [
    part("byDay", spent.byDay.slice(-14)),
    part("byItem", spent.byItem.slice(0, 15)),
    part("byWorker", spent.byWorker.slice(0, 15)),
    part("byRole", spent.byRole),
    part("byModel", spent.byModel),
  ];
  return [
    `Today ${dollars(todayUsd)} of ${dollars(capUsd)}. In all ${dollars(total.costUsd)}, with cache hits at ${cacheHits(total)}.`,
    total.turns > 0 && parts.flat().slice(1),
  ];
}

/** What each model or step has cost for each issue that it landed. */
export function printedCostPerIssue(spent: Spend, by: "model" | "step"): Printed {
  const percent = (share: number | null): string => (share === null ? "-" : `${Math.round(100 * share)}%`);
  const rows = (by === "model" ? spent.byModel : spent.byStep).map((row) => [
    row.name,
    costText(row),
    String(row.issues),
    String(row.landed),
    row.usdPerLanded === null ? "-" : costText({ ...row, costUsd: row.usdPerLanded }),
    percent(row.firstAttemptShare),
    percent(row.cacheShare),
  ]);
  if (rows.length === 0) return [spend.empty];
  const head = [by.toUpperCase(), "COST", "ISSUES", "LANDED", "PER LANDED", "FIRST ATTEMPT", "CACHE"];
  return [[head, ...rows], "The cost per landed issue includes failed, abandoned and unfinished work."];
}
