import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { itemOfTree } from "../core/steps/trees.ts";
import { packageFile } from "../paths.ts";
import type { Profile } from "../profile/schema.ts";
import type { Project } from "../project.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { findScope } from "./cgroup.ts";
import { plainEnvironment } from "./environment.ts";
import { networkOf, type Purpose, refusedLog } from "./hosts.ts";
import { type Launch, prefixOf, sandboxLibrary } from "./launch.ts";
import { hostAccessOf, policyFor } from "./policy.ts";
import { withDirectLoopback, withoutProxies } from "./proxy.ts";
import type { Scope } from "./report.ts";
import type { Shell } from "./run.ts";
import { sandboxRuntime } from "./sandbox-runtime.ts";
import { toolHomes } from "./toolchains.ts";
import { treeFolders } from "./tree-folders.ts";

/** More paths to reach, the role whose list of hosts counts, and the item under which refused hosts are noted. */
type More = { readable?: string[]; writable?: string[]; role?: string; item?: string | null };

export const jails = { bubblewrap, "sandbox-runtime": sandboxRuntime };

export function jailKind({ jail: { kind } }: Profile): keyof typeof jails | "off" {
  if (kind !== "auto") return kind;
  return process.platform === "linux" ? "bubblewrap" : "sandbox-runtime";
}

/** Our own commands start at the root of a tree, and may be given `more` to reach. All others start in its working folder. */
export function shellFor(project: Project, tree: string, purpose: Purpose, more: More = {}): Shell {
  const { work, home, index } = treeFolders(project, tree);
  for (const folder of [work, home]) mkdirSync(folder, { recursive: true });
  const kind = jailKind(project.profile);
  const { network, hosts } = networkOf(project.profile, purpose, more.role);
  const users = { ...plainEnvironment(), ...hostAccessOf(project).env };
  const env = withDirectLoopback({
    ...(kind === "off" || network ? users : withoutProxies(users)),
    ...(purpose === "git" && project.mirror.identity),
    ...toolHomes(home),
    HOME: home,
    TMUX_TMPDIR: home,
    CI: "true",
    GIT_EDITOR: "true",
    MISE_TRUSTED_CONFIG_PATHS: work,
    ...namedVariables(project.profile),
  });
  const cwd = purpose === "git" ? work : join(work, project.profile.workdir);
  const place = { work: cwd, home, network, nodeOptions: env.NODE_OPTIONS };
  const limits = purpose === "git" ? {} : limitsOf(project);
  if (kind === "off") return { ...prefixOf({ ...place, ...limits }), filesPrefix: [], cwd, env };

  const policy = policyFor(project, [work, home, ...(more.writable ?? [])], purpose, more.role);
  const relay = hosts && [process.execPath, packageFile("bin/relay.mjs")];
  policy.readable.push(...(purpose === "git" ? [index] : []), ...(more.readable ?? []), ...(relay ?? []));
  const item = more.item ?? itemOfTree(tree);
  if (more.item) {
    // A worker may read what its item's checks printed.
    mkdirSync(project.paths.logs(more.item), { recursive: true });
    policy.readable.push(project.paths.logs(more.item));
  }
  const listed = hosts && {
    hosts,
    relay,
    library: sandboxLibrary(),
    refusedLog: item && refusedLog(project.paths, item),
  };
  const launch = { ...jails[kind].launch(policy, cwd), ...place };
  const shell = { ...prefixOf({ ...launch, ...listed, ...limits }), cwd, env };
  return shell.reports ? { ...shell, filesPrefix: prefixOf({ ...launch, network: false }).prefix } : shell;
}

const scopes = new WeakMap<Project, Scope | undefined>();

/** The limits of one command, if the profile sets any, and the means to a cgroup, which are looked for once. */
export function limitsOf(project: Project): Pick<Launch, "limits" | "scope"> {
  const { memory_mb, processes } = project.profile.jail;
  if (!memory_mb && !processes) return {};
  if (!scopes.has(project)) scopes.set(project, findScope());
  return { limits: { memory_mb, processes }, scope: scopes.get(project) };
}

export function namedVariables({ jail }: Profile): Record<string, string> {
  const pairs = jail.env.flatMap((entry): [string, string][] => {
    const [name = "", ...rest] = entry.split("=");
    const value = rest.length > 0 ? rest.join("=") : process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}
