import type { Output } from "../api/commands.ts";
import type { Sentence, Spend, Usage } from "../api/shapes.ts";
import { cacheHits, clock, dollars, plural, shortened, tokens } from "../api/text.ts";
import { costText } from "../core/usage.ts";
import { sections, table } from "./table.ts";

export const sentenceText = ({ at, item, text }: Sentence): string => `${clock(at)} ${item ? `#${item} ` : ""}${text}`;

export function logText(sentences: Sentence[]): string {
  const days = Map.groupBy(sentences, ({ at }) => new Date(at).toDateString());
  return (
    sections(...[...days].map(([day, said]) => `${day}\n${said.map(sentenceText).join("\n")}`)) ||
    "Nothing has happened yet."
  );
}

/** What each model or step has cost for each issue that it landed. */
export function returnsText(spend: Spend, by: "model" | "step"): string {
  const percent = (share: number | null): string => (share === null ? "-" : `${Math.round(100 * share)}%`);
  const rows = (by === "model" ? spend.byModel : spend.byStep).map((row) => [
    row.name,
    costText(row),
    String(row.issues),
    String(row.landed),
    row.usdPerLanded === null ? "-" : costText({ ...row, costUsd: row.usdPerLanded }),
    percent(row.firstAttemptShare),
    percent(row.cacheShare),
  ]);
  if (rows.length === 0) return "No model has been called yet.";
  const head = [by.toUpperCase(), "COST", "ISSUES", "LANDED", "PER LANDED", "FIRST ATTEMPT", "CACHE"];
  return sections(table([head, ...rows]), "The cost per landed issue includes failed, abandoned and unfinished work.");
}

export function spendText({ todayUsd, capUsd, total, byDay, byItem, byWorker, byRole, byModel }: Spend): string {
  const row = (name: string, usage: Usage): string[] => [
    name,
    dollars(usage.costUsd) + (usage.unpricedTurns > 0 ? ` (${usage.unpricedTurns} unpriced)` : ""),
    String(usage.turns),
    ...[usage.input, usage.cacheRead, usage.cacheWrite, usage.output].map(tokens),
  ];
  const part = (heading: string, shares: Spend["byDay"], prefix = ""): string[][] => [
    [],
    [heading, "COST", "TURNS", "FRESH", "CACHE READ", "CACHE WRITE", "OUTPUT"],
    ...shares.map((share) => row(prefix + share.name, share)),
  ];
  const parts = [
    part("DAY", byDay.slice(-14)),
    part("ITEM", byItem.slice(0, 15), "#"),
    part("WORKER", byWorker.slice(0, 15)),
    part("ROLE", byRole),
    part("MODEL", byModel),
  ];
  const head = `Today ${dollars(todayUsd)} of ${dollars(capUsd)}. In all ${dollars(total.costUsd)}, with cache hits at ${cacheHits(total)}.`;
  return total.turns > 0 ? `${head}\n${table(parts.flat())}` : head;
}

export function cleanedText({ removed, kept, removedRecords, space }: Output<"clean">): string {
  const gone = [
    removed.length > 0 && `Removed the trees of ${removed.map((id) => `#${id}`).join(", ")}.`,
    removedRecords > 0 && `Removed ${plural(removedRecords, "folder")} of old conversations and logs.`,
  ];
  return sections(
    gone.filter(Boolean).join("\n") || "Removed nothing.",
    ...kept.map(({ item, tree, why }) => `Kept #${item}: ${why}\n  ${tree}`),
    table(space.map(({ name, bytes, path }) => [name, `${(bytes / 1e6).toFixed(1)} MB`, path])),
  );
}

export function nextText(queued: Output<"next">): string {
  const rows = queued.map(({ id, title, because, waits }) => [
    `#${id}`,
    shortened(title, 40),
    because.join(", "),
    waits ?? "ready",
  ]);
  return rows.length > 0 ? table([["ITEM", "TITLE", "PLACE", "NOW"], ...rows]) : "Nothing is queued.";
}

export function flowText({ steps, roles }: Output<"steps">): string {
  const rows = steps.map(({ name, kind, role, lenses, onOk, onFail, retries, shared }) => [
    name,
    [role ?? kind, lenses.join(", ")].filter(Boolean).join(": "),
    onOk && `→ ${onOk}`,
    onFail && `✗ ${onFail}${retries === null ? "" : `, ${plural(retries, "time")}`}${shared ? " (shared)" : ""}`,
  ]);
  const reaches = roles.map(({ role, models, reads, writes, network, hosts, variables }) => {
    const facts = Object.entries({
      models,
      reads,
      writes,
      network: hosts?.length ? hosts : [network && !hosts ? "yes" : "none"],
      variables,
    });
    return `${role}\n${table(
      facts.flatMap(([label, values]) => (values.length > 0 ? [[label, values.join(", ")]] : [])),
      "  ",
    )}`;
  });
  return sections(table(rows), ...reaches);
}
