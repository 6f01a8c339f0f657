import { type Json, jsonFlag, show } from "../../cli/options.ts";
import type { Commands } from "../../cli/program.ts";
import { table } from "../../cli/table.ts";
import type { Schedule } from "./status.ts";
import { lastRun, nextRun, nothingScheduled } from "./view.ts";

export const cli: Commands = (program, { call }) => {
  program
    .command("schedule [name]")
    .description("list the schedule, with next times and last results; with a name, run that entry now")
    .option(...jsonFlag)
    .action(async (name: string | undefined, options: Json) => {
      if (name === undefined) show(await call("schedule", {}), options, scheduleText);
      else show(await call("run-now", { name }), options, ({ outcome }) => outcome);
    });
};

function scheduleText(entries: Schedule[]): string {
  if (entries.length === 0) return nothingScheduled;
  const rows = entries.map((entry) => [entry.name, entry.when, nextRun(entry), lastRun(entry), entry.last?.log]);
  return table([["NAME", "WHEN", "NEXT", "LAST", "LOG"], ...rows]);
}
