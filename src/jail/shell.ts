import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Profile } from "../profile/schema.ts";
import type { Project } from "../project.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { plainEnvironment } from "./environment.ts";
import { hasNetwork, hostAccessOf, type Purpose, policyFor } from "./policy.ts";
import { withDirectLoopback, withoutProxies } from "./proxy.ts";
import type { Shell } from "./run.ts";
import { sandboxRuntime } from "./sandbox-runtime.ts";
import { toolHomes } from "./toolchains.ts";

/**
 * A named tree's parts: the code and a scratch home. Beside them, where no worker can write, are the supervisor's record
 * of the tree, its list of what set-up made, and its copy of git's index.
 */
export function treeFolders(
  { paths }: Pick<Project, "paths">,
  tree: string,
): Record<"work" | "home" | "record" | "made" | "index", string> {
  const folder = paths.tree(tree);
  return {
    work: join(folder, "work"),
    home: join(folder, "home"),
    record: join(folder, "record.json"),
    made: join(folder, "made.json"),
    index: join(folder, "index"),
  };
}

type MorePaths = { readable?: string[]; writable?: string[] };

export const jails = { bubblewrap, "sandbox-runtime": sandboxRuntime };

export function jailKind({ jail: { kind } }: Profile): keyof typeof jails | "off" {
  if (kind !== "auto") return kind;
  return process.platform === "linux" ? "bubblewrap" : "sandbox-runtime";
}

/** Our own commands start at the root of a tree, and may be given `more` to reach. All others start in its working folder. */
export function shellFor(project: Project, tree: string, purpose: Purpose, more: MorePaths = {}): Shell {
  const { work, home, index } = treeFolders(project, tree);
  for (const folder of [work, home]) mkdirSync(folder, { recursive: true });
  const kind = jailKind(project.profile);
  const users = { ...plainEnvironment(), ...hostAccessOf(project).env };
  const env = withDirectLoopback({
    ...(kind === "off" || hasNetwork(project.profile, purpose) ? users : withoutProxies(users)),
    ...project.mirror.identity,
    ...toolHomes(home),
    HOME: home,
    TMUX_TMPDIR: home,
    CI: "true",
    GIT_EDITOR: "true",
    MISE_TRUSTED_CONFIG_PATHS: work,
    ...namedVariables(project.profile),
  });
  const cwd = purpose === "git" ? work : join(work, project.profile.workdir);
  if (kind === "off") return { prefix: [], cwd, env };
  const policy = policyFor(project, [work, home, ...(more.writable ?? [])], purpose);
  const readable = [...policy.readable, ...(purpose === "git" ? [index] : []), ...(more.readable ?? [])];
  return { prefix: jails[kind].prefix({ ...policy, readable }, { work: cwd, home }), cwd, env };
}

export function namedVariables({ jail }: Profile): Record<string, string> {
  const pairs = jail.env.flatMap((entry): [string, string][] => {
    const [name = "", ...rest] = entry.split("=");
    const value = rest.length > 0 ? rest.join("=") : process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}
