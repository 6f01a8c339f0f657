import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../paths.ts";
import type { Profile } from "../profile/schema.ts";

/** What a command is run for, which decides what it may reach. `git` is our own work inside a tree. */
export type Purpose = "setup" | "coder" | "checks" | "reviewer" | "git";

/** Whether a command has the network and, if only some hosts of it, which. A list of its own gives it those. */
export function networkOf({ jail }: Profile, purpose: Purpose, role?: string): { network: boolean; hosts?: string[] } {
  if (purpose === "git") return { network: false };
  const lists = new Map(Object.entries(jail.role_hosts ?? {}));
  const own = lists.get(role ?? purpose) ?? lists.get(purpose);
  if (!own && !jail.network.includes(purpose)) return { network: false };
  return { network: true, hosts: own ?? jail.hosts };
}

export const refusedLog = (paths: Paths, item: string): string => join(paths.logs(item), "refused-hosts");

/** The latest hosts that an item's commands asked for in vain. */
export function refusedHosts(paths: Paths, item: string): string[] {
  const file = refusedLog(paths, item);
  return existsSync(file) ? [...new Set(readFileSync(file, "utf8").split("\n").filter(Boolean))].slice(-20) : [];
}
