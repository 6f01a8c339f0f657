import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { rm } from "node:fs";
import { limits } from "../limits.ts";
import { afterAwake } from "../timeout.ts";
import { notesOn, type Report, reportVariable } from "./report.ts";

/** A place to run a worker's code: `prefix` starts the jail, and nothing but `env` is passed in. */
export type Shell = {
  prefix: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  /** Set if `prefix` starts the launcher, which reports refused hosts and limits. */
  reports?: true;
  /** Starts the same jail sooner, with no proxy and no limits, to read or write a file. */
  filesPrefix?: string[];
};

export type RunOptions = {
  /** The script's `$1`, `$2` and so on. */
  args?: string[];
  input?: string | Buffer;
  timeout?: number;
  signal?: AbortSignal;
  /** Takes standard output, which is then left out of `output`. If it throws, as on a full disk, so does the run. */
  stdout?: (data: Buffer) => void;
  /** Sees all output as it comes. */
  onData?: (data: Buffer) => void;
};

/** Where a tree's `write` and `edit` tools note each path, as a word of the shell. */
export const writtenList = '"$HOME/.written"';

/** `output` ends with a line on any refused hosts, and on the limit that was hit. After a limit, `exitCode` is never 0. */
export type Ran = { exitCode: number | null; timedOut: boolean; output: string; ms: number } & Pick<
  Report,
  "refused" | "unresolved" | "limit"
>;

/**
 * The one way to run a command for or by a worker. When it ends, times out or is aborted, all its children are killed.
 * Pi loads this file at each start, so it uses nothing but Node.
 */
export function runIn(shell: Shell, script: string, options: RunOptions = {}): Promise<Ran> {
  const { args = [], input, timeout, signal, stdout, onData } = options;
  signal?.throwIfAborted();
  const began = Date.now();
  const [program, ...rest] = [...shell.prefix, "bash", "-c", script, "bash", ...args];
  const child = spawn(program as string, rest, {
    cwd: shell.cwd,
    env: shell.reports ? { ...shell.env, [reportVariable]: "3" } : shell.env,
    stdio: ["pipe", "pipe", "pipe", shell.reports ? "pipe" : "ignore"],
    detached: true,
  }) as ChildProcessWithoutNullStreams;
  let reported = "";
  child.stdio[3]?.on("data", (data: Buffer) => (reported += data.toString()));
  const output = boundedOutput();
  const collect = (data: Buffer): void => {
    output.add(data);
    onData?.(data);
  };
  let fault: unknown;
  child.stdout.on("data", (data: Buffer) => {
    try {
      (stdout ?? collect)(data);
    } catch (error) {
      fault ??= error;
      kill();
    }
  });
  child.stderr.on("data", collect);
  // A command need not read its input, so a broken pipe here is no failure.
  child.stdin.on("error", () => {}).end(input);

  let timedOut = false;
  const kill = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // They have all ended already.
    }
  };
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  let cancelTimer = timeout ? afterAwake(timeout, expire) : undefined;
  signal?.addEventListener("abort", kill);
  child.on("exit", () => {
    cancelTimer?.();
    kill();
    // A child that left the group could hold the pipes open for ever.
    cancelTimer = afterAwake(5000, () => child.stdio.map((pipe) => pipe?.destroy()));
  });

  return new Promise<Ran>((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (exitCode) => {
      const report = JSON.parse(reported.split("\n").at(-2) ?? "{}") as Report;
      for (const folder of report.scratch ?? []) rm(folder, { recursive: true, force: true }, () => {});
      const notes = notesOn(report);
      if (notes) collect(Buffer.from(notes));
      const { refused, unresolved, limit } = report;
      if (fault) reject(fault);
      else resolve({ exitCode, timedOut, output: output.text(), ms: Date.now() - began, refused, unresolved, limit });
    });
  }).finally(() => {
    cancelTimer?.();
    signal?.removeEventListener("abort", kill);
  });
}

/** Keeps the beginning and the end of however much is written. */
function boundedOutput(): { add(data: Buffer): void; text(): string } {
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  let [headBytes, tailBytes, dropped] = [0, 0, 0];
  return {
    add(data) {
      if (headBytes < limits.output / 2) {
        headBytes += data.length;
        head.push(data);
        return;
      }
      tailBytes += data.length;
      tail.push(data);
      while (tailBytes - dropped > limits.output / 2) dropped += tail.shift()?.length ?? 0;
    },
    text: () =>
      Buffer.concat([...head, Buffer.from(dropped ? `\n[… ${dropped} bytes left out …]\n` : ""), ...tail]).toString(),
  };
}

export const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
