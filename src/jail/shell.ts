import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Profile } from "../profile/schema.ts";
import type { Project } from "../project.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { plainEnvironment } from "./environment.ts";
import { hostAccessOf, type Purpose, policyFor } from "./policy.ts";
import type { Shell } from "./run.ts";
import { sandboxRuntime } from "./sandbox-runtime.ts";
import { toolHomes } from "./toolchains.ts";

/** A named tree's parts: the code, a scratch home, and beside them the supervisor's own record of it. */
export function treeFolders(
  { paths }: Pick<Project, "paths">,
  tree: string,
): Record<"work" | "home" | "record", string> {
  const folder = paths.tree(tree);
  return { work: join(folder, "work"), home: join(folder, "home"), record: join(folder, "record.json") };
}

export const jails = { bubblewrap, "sandbox-runtime": sandboxRuntime };

export function jailKind({ jail: { kind } }: Profile): keyof typeof jails | "off" {
  if (kind !== "auto") return kind;
  return process.platform === "linux" ? "bubblewrap" : "sandbox-runtime";
}

export function shellFor(project: Project, tree: string, purpose: Purpose): Shell {
  const { work, home } = treeFolders(project, tree);
  for (const folder of [work, home]) mkdirSync(folder, { recursive: true });
  const env = {
    ...plainEnvironment(),
    ...hostAccessOf(project).env,
    ...project.mirror.identity,
    ...toolHomes(home),
    HOME: home,
    TMUX_TMPDIR: home,
    CI: "true",
    GIT_EDITOR: "true",
    MISE_TRUSTED_CONFIG_PATHS: work,
    ...namedVariables(project.profile),
  };
  const kind = jailKind(project.profile);
  const prefix = kind === "off" ? [] : jails[kind].prefix(policyFor(project, [work, home], purpose), { work, home });
  return { prefix, cwd: work, env };
}

function namedVariables({ jail }: Profile): Record<string, string> {
  const pairs = jail.env.flatMap((entry): [string, string][] => {
    const [name = "", ...rest] = entry.split("=");
    const value = rest.length > 0 ? rest.join("=") : process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}
