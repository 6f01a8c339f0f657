// The program in a job's window. It keeps the time-out and the log itself, so a run needs no supervisor.

import { spawn } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import type { CommandResult } from "../../src/effects/context.ts";
import { writeWhole } from "../../src/files.ts";
import { afterAwake } from "../../src/timeout.ts";
import { type Order, runFiles } from "./files.ts";

/** The log keeps this much of the output's start, and as much of its end. */
const half = 512 * 1024;
const grace = 2000;

const { argv, timeout, folder, id } = JSON.parse(process.argv[2] as string) as Order;
const files = runFiles(folder, id);
writeFileSync(files.claim, "", { flag: "wx" });
writeFileSync(files.log, "", { mode: 0o600 });

let size = 0;
let tail = Buffer.alloc(0);
let failure: string | null = null;
let timedOut = false;
let stopped = false;

const child = spawn(argv[0] as string, argv.slice(1), { detached: true, stdio: ["ignore", "pipe", "pipe"] });
child.stdout.on("data", record);
child.stderr.on("data", record);
child.on("error", (error) => (failure ??= `could not start: ${error.message}`));
child.on("exit", (status, signal) => {
  cancelDeadline();
  if (status !== 0) failure ??= signal ? `was killed by ${signal}` : `exited with status ${status}`;
  signalGroup("SIGKILL");
  // A process that left the group can hold the pipes open for ever.
  setTimeout(finish, grace);
});
child.on("close", finish);

const cancelDeadline = afterAwake(timeout, () => {
  timedOut = true;
  stop(`timed out after ${timeout / 1000}s`);
});
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => stop("was stopped in its window"));
// The window may close first.
process.stdout.on("error", () => {});

function record(chunk: Buffer): void {
  process.stdout.write(chunk);
  const room = Math.max(half - size, 0);
  if (room > 0) appendFileSync(files.log, chunk.subarray(0, room));
  tail = Buffer.concat([tail, chunk.subarray(room)]).subarray(-half);
  size += chunk.length;
}

function stop(why: string): void {
  failure ??= why;
  stopped = true;
  signalGroup("SIGTERM");
  setTimeout(() => signalGroup("SIGKILL"), grace);
}

function signalGroup(signal: NodeJS.Signals): void {
  try {
    if (child.pid) process.kill(-child.pid, signal);
  } catch {
    // Nothing is left of it.
  }
}

function finish(): void {
  if (size > 2 * half) appendFileSync(files.log, `\n[${size - 2 * half} bytes left out]\n`);
  appendFileSync(files.log, tail);
  const status = stopped ? null : child.exitCode;
  const result: CommandResult = {
    failure,
    endedAt: Date.now(),
    log: files.log,
    status,
    timedOut,
    interrupted: stopped && !timedOut,
  };
  writeWhole(files.result, JSON.stringify(result));
  process.exit(0);
}
