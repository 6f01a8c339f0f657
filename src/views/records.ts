import type { Projects, Report, Transcript, Turn } from "../api/records.ts";
import { clock, dayAndClock, oneLine, plural, shortened, uncoloured } from "../api/text.ts";
import { costText, dollars } from "../core/usage.ts";
import type { Block, Span, Tone } from "./model.ts";
import { bold, dim, itemLink, plain, present, toned } from "./parts.ts";

const mostRows = 100;

/** A supervisor of an earlier version sends only what landed and what stopped. */
export function reportBlocks(report: Report): Block[] {
  const { since, landed, stopped, usdPerLanded } = report;
  const { spent, waiting = [], rework = [], flaky = [], outages = [] } = report as Partial<Report>;
  const counts = `${landed.length} landed, ${stopped.length} stopped, ${waiting.length} waiting.`;
  const costs = present(
    spent && `Spent ${costText(spent)} in all, stopped and unfinished work included.`,
    usdPerLanded !== null && `A landed issue cost ${dollars(usdPerLanded)} on average.`,
  );
  const waits = ({ item, title, entry, reason }: Report["waiting"][number]): Span[] =>
    present(entry && toned("yellow", `${entry} `), ...(item ? named(item, title ?? "") : []), brief(reason));
  return present<Block>(
    { kind: "text", lines: [[bold(`Since ${new Date(since).toLocaleString("sv")}: ${counts}`)], ...costs.map(asLine)] },
    list("Needs you", waiting.filter(({ entry }) => entry).map(waits)),
    list(
      "Landed",
      landed.map(({ id, title, costUsd, sha, revertedBy }) => [
        ...named(id, title),
        dim(`${dollars(costUsd)}  ${sha.slice(0, 7)}${revertedBy ? `, reverted by #${revertedBy}` : ""}`),
      ]),
    ),
    list(
      "Stopped",
      stopped.map(({ id, title, costUsd, reason }) => [
        ...named(id, title),
        dim(`${dollars(costUsd)}  `),
        brief(reason, "red"),
      ]),
    ),
    list("Waiting", waiting.filter(({ entry }) => !entry).map(waits)),
    list(
      "Rework",
      rework.map(({ id, title, after }) => [
        ...named(id, title),
        dim(`went back ${plural(after.length, "time")}: ${after.join(", ")}`),
      ]),
    ),
    list(
      "Flaky tests",
      flaky.map(({ test, items }) => [plain(`${shortened(oneLine(test), 100)}  `), ...items.map(itemLink)]),
    ),
    list("Outages", outages.map(outageLine)),
  );
}

function outageLine({ what, error, since, until, times }: Report["outages"][number]): Span[] {
  const period = until ? `from ${dayAndClock(since)} to ${dayAndClock(until)}` : `since ${dayAndClock(since)}`;
  return present(plain(`${what}, ${times > 1 ? `${times} times ` : ""}${period}  `), error && brief(error, "dim"));
}

const asLine = (text: string): Span[] => [plain(text)];
const named = (id: string, title: string): Span[] => [itemLink(id), plain(`${shortened(oneLine(title), 60)}  `)];
const brief = (text: string, tone?: Tone): Span => toned(tone, shortened(oneLine(text), 200));

function list(heading: string, lines: Span[][]): Block | false {
  const more = lines.length > mostRows && [dim(`and ${lines.length - mostRows} more`)];
  return lines.length > 0 && { kind: "text", heading, lines: present(...lines.slice(0, mostRows), more) };
}

export const transcriptBlocks = (transcript: Transcript): Block[] =>
  transcript.flatMap(({ worker, model, folder, turns }): Block[] => [
    {
      kind: "text",
      heading: present(worker, model).join(" on "),
      lines: [[dim(turns.length > 0 ? folder : "Its conversation has not begun, or has been removed.")]],
    },
    ...turns.map((turn) => turnBlock(turn, worker)),
  ]);

function turnBlock({ at, kind, tool, text }: Turn, worker: string): Block {
  const labels = {
    brief: `brief to ${worker}`,
    message: `message to ${worker}`,
    reply: `${worker} says`,
    call: `${worker} calls ${tool}`,
    result: `result of ${tool}`,
    error: `${tool ?? "the model call"} failed`,
  };
  const name = present(at && clock(at), labels[kind]).join(" ");
  const tone = kind === "error" ? "red" : kind === "call" ? "cyan" : undefined;
  const shown = uncoloured(text) || "(nothing)";
  return { kind: "code", name, lines: [toned(tone, shown.replaceAll(/^(?=.)/gm, "  "))] };
}

const stateTones = { running: "green", paused: "yellow", down: "dim", unreadable: "red" } as const;

export function projectBlocks(projects: Projects): Block[] {
  if (projects.length === 0) return [{ kind: "text", lines: [asLine("No supervisor has run on this machine yet.")] }];
  return projects.map(({ name, profile, stateDir, state, problem, open, queue, todayUsd, capUsd }) => {
    const figures = ` · ${open} open · ${queue} in the queue · today ${dollars(todayUsd)} of ${dollars(capUsd)}`;
    const first = present(bold(`${name} `), toned(stateTones[state], state), state !== "unreadable" && plain(figures));
    return { kind: "text", lines: present(first, [dim(profile || stateDir)], problem && [toned("red", problem)]) };
  });
}
