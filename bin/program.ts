import type { Command } from "commander";
import { buildProgram } from "../src/cli/program.ts";
import { readingCommands } from "../src/cli/reading.ts";
import { steeringCommands } from "../src/cli/steering.ts";
import { features } from "../src/features/index.ts";
import { callSupervised, runningCommands, setupCommands } from "./commands.ts";
import { webCommands } from "./web.ts";

export const wholeProgram = (): Command =>
  buildProgram({ callSupervised }, [
    setupCommands,
    runningCommands,
    webCommands,
    readingCommands,
    steeringCommands,
    ...features.flatMap(({ cli }) => cli ?? []),
  ]);
