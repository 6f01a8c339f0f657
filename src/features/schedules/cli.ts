import { type Json, jsonFlag, show } from "../../cli/options.ts";
import type { Commands } from "../../cli/program.ts";
import { printedSchedule } from "./view.ts";

export const cli: Commands = (program, { call }) => {
  program
    .command("schedule [name]")
    .description("list the schedule, with next times and last results; with a name, run that entry now")
    .option(...jsonFlag)
    .action(async (name: string | undefined, options: Json) => {
      if (name === undefined) show(await call("schedule", {}), options, printedSchedule);
      else show(await call("run-now", { name }), options, ({ outcome }) => outcome);
    });
};
