import { dayAndClock, oneLine } from "../../api/text.ts";
import type { Printed, Row, Source, View } from "../../views/model.ts";
import { actionsBlock } from "../../views/offers.ts";
import { code, facts, plain, toned } from "../../views/parts.ts";
import type { Schedule } from "./status.ts";

const nothingScheduled = "Nothing is scheduled. Add a [[schedule]] to the profile.";

export const view: View = {
  sections: [
    {
      title: "Schedules",
      position: 6,
      empty: nothingScheduled,
      rows: (source) => source.status.schedules.map((schedule) => scheduleRow(schedule, source)),
    },
  ],
  actionTypes: [
    {
      action: "run-now",
      command: "run-now",
      hasOwnCommand: true,
      key: "s",
      help: "Run the schedule or the gate now",
      on: "job",
      offer: (name) => ({ label: "Run now", input: { name } }),
    },
  ],
};

export function printedSchedule(entries: Schedule[]): Printed {
  const rows = entries.map((entry) => [entry.name, entry.when, nextRun(entry), lastRun(entry), entry.last?.log]);
  return [rows.length > 0 ? [["NAME", "WHEN", "NEXT", "LAST", "LOG"], ...rows] : nothingScheduled];
}

const tones = { waiting: "dim", due: "yellow", running: "cyan" } as const;

function scheduleRow(schedule: Schedule, source: Source): Row {
  const { name, state, when, host, run, last } = schedule;
  const subject = { job: name };
  return {
    key: name,
    name: [
      { text: `${name} `, width: 14 },
      { text: `${nextRun(schedule)} `, width: 14 },
      toned(last?.failure ? "red" : "dim", oneLine(lastRun(schedule))),
    ],
    subject,
    keywords: `${when} ${run}`,
    card: () => ({
      title: [plain(name)],
      badge: { text: state, tone: tones[state] },
      blocks: [
        facts({
          when,
          next: nextRun(schedule),
          last: toned(last?.failure ? "red" : undefined, lastRun(schedule)),
          host,
          runs: code(run),
          log: last?.log && code(last.log),
        }),
        actionsBlock([subject], source),
      ],
    }),
  };
}

const nextRun = ({ state, next, when }: Schedule): string =>
  state === "waiting" ? (next ? dayAndClock(next) : `on ${when}`) : state;

const lastRun = ({ last }: Schedule): string =>
  last ? `${dayAndClock(last.startedAt)} ${last.failure ?? "ok"}` : "never run";
