import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { readKernelFile } from "../cgroup.ts";
import type { Limits } from "../report.ts";

type Process = { pid: number; parent: number; group: number };

/**
 * The limit that a command's processes are over, for a machine with no cgroup. `ulimit` cannot serve: Node, Go and the
 * JVM reserve far more address space than they use, and its count of processes is of all the user's.
 */
export function watchedOverrun(root: number | undefined, { memory_mb, processes }: Limits): keyof Limits | undefined {
  const pids = processesUnder(root).map(({ pid }) => pid);
  if (processes && pids.length > processes) return "processes";
  if (memory_mb && pids.length > 0 && usesMoreThan(pids, memory_mb * 1024)) return "memory_mb";
  return undefined;
}

/** A process and its descendants, with the orphans among them that are still in this process's own group. */
export function processesUnder(root: number | undefined): Process[] {
  const all = process.platform === "linux" ? listFromProc() : listFromPs();
  const children = Map.groupBy(all, ({ parent }) => parent);
  const isOrphan = ({ pid, parent, group }: Process): boolean =>
    group === process.pid && pid !== process.pid && parent !== process.pid;
  const found = new Set(all.filter((each) => each.pid === root || isOrphan(each)));
  for (const { pid } of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

const listFromProc = (): Process[] =>
  readdirSync("/proc").flatMap((name) => {
    const stat = /^\d+$/.test(name) ? readKernelFile(`/proc/${name}/stat`) : "";
    // The fields follow the program's name, which may hold any character.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return state ? [{ pid: Number(name), parent: Number(parent), group: Number(group) }] : [];
  });

const listFromPs = (): Process[] =>
  ps("-A", "-o", "pid=,ppid=,pgid=").map(([pid = 0, parent = 0, group = 0]) => ({ pid, parent, group }));

function usesMoreThan(pids: number[], kilobytes: number): boolean {
  const total = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);
  if (process.platform !== "linux") return total(ps("-o", "rss=", "-p", pids.join(",")).flat()) > kilobytes;
  const sizes = (pid: number, file: string, fields: RegExp): number[] =>
    [...readKernelFile(`/proc/${pid}/${file}`).matchAll(fields)].map(([, size]) => Number(size));
  const resident = (pid: number): number[] => sizes(pid, "status", /^Vm(?:RSS|Swap):\s+(\d+)/gm);
  // The resident size is quick to read, but counts a shared page once for each process.
  const share = (pid: number): number[] => {
    const found = sizes(pid, "smaps_rollup", /^(?:Swap)?Pss:\s+(\d+)/gm);
    return found.length > 0 ? found : resident(pid);
  };
  return total(pids.flatMap(resident)) > kilobytes && total(pids.flatMap(share)) > kilobytes;
}

const ps = (...options: string[]): number[][] =>
  (spawnSync("/bin/ps", options, { encoding: "utf8" }).stdout ?? "")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.trim().split(/\s+/).map(Number));
