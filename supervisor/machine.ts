import { spawnSync } from "node:child_process";
import { statfsSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import type { Profile } from "../src/profile/schema.ts";

const megabyte = 1024 * 1024;
let last: { at: number; profile: Profile; short: string | undefined } | undefined;

/** Why the machine has no room to start a worker or a check, if it has none. The answer is cached for a second. */
export function shortage(profile: Profile, folder: string): string | undefined {
  if (last?.profile !== profile || Math.abs(Date.now() - last.at) > 1000)
    last = { at: Date.now(), profile, short: measure(profile, folder) };
  return last.short;
}

function measure({ machine: { memory_mb, disk_mb, load, yield_to } }: Profile, folder: string): string | undefined {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < disk_mb * megabyte) return `less than ${disk_mb} MB of disk is free (machine.disk_mb)`;
  // macOS counts its file cache as used, so its figure says nothing.
  if (process.platform === "linux" && process.availableMemory() < memory_mb * megabyte)
    return `less than ${memory_mb} MB of memory is free (machine.memory_mb)`;
  if ((loadavg()[0] ?? 0) > load * availableParallelism()) return `the load is above ${load} a core (machine.load)`;
  if (yield_to && spawnSync("pgrep", ["-f", "--", yield_to]).status === 0)
    return `${yield_to} is running (machine.yield_to)`;
}
