import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "./jail.ts";
import type { Limits, Scope } from "./report.ts";

const root = "/sys/fs/cgroup";
const description = "--description=pipeline: a command in the jail";

/** The kernel counts threads, and a JVM has dozens. So its cap only stops a fork bomb, and we count the processes. */
const threadsPerProcess = 64;

/** Finds out whether the user's systemd makes cgroups that can limit both memory and processes, by making one. */
export function findScope(): Scope | undefined {
  const program = findProgram("systemd-run");
  const { XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS } = process.env;
  if (!program || !XDG_RUNTIME_DIR || !existsSync(join(root, "cgroup.controllers"))) return undefined;
  const env = { XDG_RUNTIME_DIR, ...(DBUS_SESSION_BUS_ADDRESS && { DBUS_SESSION_BUS_ADDRESS }) };
  const [, ...options] = scopeCommand(program, { memory_mb: 64, processes: 1 });
  const print = `IFS=: read -r _ _ path < /proc/self/cgroup; cat "${root}$path/memory.max" "${root}$path/pids.max"`;
  const { stdout } = spawnSync(program, [...options, "/bin/sh"], {
    env,
    input: print,
    encoding: "utf8",
    timeout: 5000,
  });
  return stdout === `${64 * 2 ** 20}\n${threadsPerProcess}\n` ? { program, env } : undefined;
}

/** The words that run a program in a new cgroup. */
export const scopeCommand = (program: string, { memory_mb, processes }: Limits): string[] => [
  program,
  "--user",
  "--scope",
  "--quiet",
  "--collect",
  description,
  ...(memory_mb ? [`--property=MemoryMax=${memory_mb}M`, "--property=MemorySwapMax=0"] : []),
  ...(processes ? [`--property=TasksMax=${processes * threadsPerProcess}`] : []),
  "--",
];

/** The folder of a child's cgroup, once it has left ours. */
export function cgroupOf(pid: number | undefined): string | undefined {
  const [its, ours] = [pid, "self"].map((name) => /^0::(.+)$/m.exec(readKernelFile(`/proc/${name}/cgroup`))?.[1]);
  return its && its !== ours ? join(root, its) : undefined;
}

/** The limit that a cgroup has hit. */
export function cgroupOverrun(folder: string, { memory_mb, processes }: Limits): keyof Limits | undefined {
  const read = (file: string): string => readKernelFile(join(folder, file));
  if (memory_mb && /^oom [1-9]/m.test(read("memory.events"))) return "memory_mb";
  const count = read("cgroup.procs").split("\n").filter(Boolean).length;
  return processes && (count > processes || /^max [1-9]/m.test(read("pids.events"))) ? "processes" : undefined;
}

/** Such a file goes when its process or cgroup does, and then reads as empty. */
export function readKernelFile(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
