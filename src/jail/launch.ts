import { packageFile } from "../paths.ts";
import type { Limits, Scope } from "./report.ts";

/**
 * How to start one command. It is stored in workers' files as a part of their shell, and an earlier version may have
 * written it, so fields are only added. With neither `bubblewrap` nor `filesystem`, there is no jail.
 */
export type Launch = {
  /** bwrap and its options. */
  bubblewrap?: string[];
  /** sandbox-runtime's rules for files. */
  filesystem?: Record<"denyRead" | "allowRead" | "allowWrite" | "denyWrite", (string | object)[]>;
  /** The URL of sandbox-runtime's main module. */
  library?: string;
  /** The PATH for programs that the launcher runs outside the jail. */
  path?: string;
  work: string;
  home: string;
  network: boolean;
  /** The only hosts that it may reach, and the command that leads it to the proxy from inside the jail. */
  hosts?: string[];
  relay?: string[];
  /** A file that gets a line for each refused host. */
  refusedLog?: string;
  /** The command's NODE_OPTIONS. They can name code in the tree, which the launcher must not load outside the jail. */
  nodeOptions?: string;
  limits?: Limits;
  /** Set if the limits are held by a cgroup. */
  scope?: Scope;
};

export const sandboxLibrary = (): string => import.meta.resolve("@anthropic-ai/sandbox-runtime");

/** The words to put before a command. bubblewrap alone needs no launcher, which saves a start of Node. */
export function prefixOf(launch: Launch): { prefix: string[]; reports?: true } {
  const { bubblewrap, filesystem, hosts, limits } = launch;
  if (!filesystem && !hosts && !limits) return { prefix: bubblewrap ? [...bubblewrap, "--"] : [] };
  const launcher = import.meta.url.endsWith(".ts") ? "src/jail/launcher/main.ts" : "bin/sandbox.js";
  const node = ["/usr/bin/env", "-u", "NODE_OPTIONS", process.execPath, "--no-warnings"];
  return { prefix: [...node, packageFile(launcher), JSON.stringify(launch)], reports: true };
}
