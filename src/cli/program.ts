import { Command, CommanderError } from "commander";
import { type Client, clientFor } from "../api/client.ts";
import type { Input, Name, Output } from "../api/commands.ts";
import { harmless } from "../api/text.ts";
import { Refusal } from "../errors.ts";
import { readJson } from "../files.ts";
import { findPaths, type Paths, packageFile } from "../paths.ts";
import type { View } from "../views/model.ts";

/** What commands are given. */
export type Context = {
  /** Finds the project that the call is about. */
  paths(): Paths;
  call: Client["call"];
  view: View;
  /** Like `call`, but if no supervisor runs, one runs for the length of the call and moves only `item`. */
  callSupervised<N extends Name>(paths: Paths, command: N, input: Input<N>, item?: string): Promise<Output<N>>;
};

/** Adds a group of commands. */
export type Commands = (program: Command, context: Context) => void;

export function buildProgram(given: Omit<Context, "paths" | "call">, groups: Commands[]): Command {
  const program = new Command("pipeline")
    .description("Turns issues into checked, reviewed, landed commits.")
    .version(readJson<{ version: string }>(packageFile("package.json"))?.version as string)
    .option("--project <file>", "the profile (default: the nearest pipeline.toml, from here upward)")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  const paths = (): Paths => findPaths(program.opts<{ project?: string }>().project);
  const call: Client["call"] = (command, input) => clientFor(paths()).call(command, input);
  for (const group of groups) group(program, { ...given, paths, call });
  return program;
}

/** Runs the command line, and gives its exit code. */
export async function exitCodeOf(program: Command): Promise<number> {
  try {
    await program.parseAsync();
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    // What the system refuses, such as a folder that cannot be written, is no fault of ours either.
    if (!(error instanceof Refusal) && !(error instanceof Error && "syscall" in error)) throw error;
    process.stderr.write(`${harmless(error.message)}\n`);
    return error instanceof Refusal ? error.exitCode : 1;
  }
}
