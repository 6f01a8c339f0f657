import type { Command } from "commander";
import { actionCommands } from "../src/cli/actions.ts";
import { byHandCommands } from "../src/cli/by-hand.ts";
import { buildProgram } from "../src/cli/program.ts";
import { readingCommands } from "../src/cli/reading.ts";
import { steeringCommands } from "../src/cli/steering.ts";
import { features } from "../src/features/index.ts";
import type { View } from "../src/views/model.ts";
import { viewOf } from "../src/views/view.ts";
import { callSupervised, runningCommands, setupCommands } from "./commands.ts";
import { webCommands } from "./web.ts";

export const wholeProgram = (view: View = viewOf(features)): Command =>
  buildProgram({ callSupervised, view }, [
    setupCommands,
    runningCommands,
    webCommands,
    readingCommands,
    steeringCommands,
    ...features.flatMap(({ cli }) => cli ?? []),
    byHandCommands,
    actionCommands,
  ]);
