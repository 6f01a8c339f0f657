import { exitCodeOf } from "../src/cli/program.ts";
import { wholeProgram } from "./program.ts";

// Node calls its SQLite, which holds our lock, experimental.
process.removeAllListeners("warning");
// A reader such as `head`, or the terminal itself, may be gone before the command is.
process.stdout.on("error", () => {});

process.exitCode = await exitCodeOf(wholeProgram());
// A supervisor that a fault has stopped may have left timers behind.
if (process.exitCode !== 0) process.stdout.write("", () => process.exit());
// Left to itself, Node would first free all its memory.
process.once("beforeExit", () => process.exit());
