import * as z from "zod";
import { loadCommands } from "../features/load.ts";
import { type Caller, type Command, coreCommands, type Name } from "./commands.ts";

// The core's commands, joined with every feature's.

export const featureCommands = await loadCommands();

export const commands: Record<Name, Command> = Object.assign(
  {},
  coreCommands,
  ...featureCommands.map(({ table }) => table),
);

export const commandsFor = (kind: Caller["kind"]): Name[] =>
  (Object.keys(commands) as Name[]).filter((name) => commands[name].callers.includes(kind));

/** The commands as a model sees them. */
export const toolsFor = (kind: Caller["kind"]): { name: Name; description: string; parameters: object }[] =>
  commandsFor(kind).map((name) => {
    const { $schema: _, ...parameters } = z.toJSONSchema(commands[name].input, { io: "input" });
    return { name, description: commands[name].summary, parameters };
  });
