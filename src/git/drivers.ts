import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote, type Shell } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import type { Project } from "../project.ts";
import { mergeSettings, withAttributes } from "./attributes.ts";
import { type GitCall } from "./git.ts";
import { trustedCommit } from "./source.ts";

/** Gives `use` a git that merges as the user's does, by the base's attributes and never a worker's. */
export async function withDrivers<Result>(project: Project, use: (git: GitCall) => Promise<Result>): Promise<Result> {
  const { mirror, paths } = project;
  const base = await trustedCommit(mirror);
  if (!base) return use(mirror.git);
  const tree = `merge-${randomUUID()}`;
  let shell: Shell | undefined;
  try {
    const flags = mirror.config.flatMap(([key, value], index) => {
      if (!mergeSettings.test(key)) return [];
      if (!key.endsWith(".driver")) return ["-c", `${key}=${value}`];
      shell ??= shellFor(project, tree, "git");
      const script = join(paths.tree(tree), `driver-${index}`);
      writeFileSync(script, jailedDriver(shell, value), { mode: 0o600 });
      return ["-c", `${key}=sh ${quote(script).replaceAll("%", "%%")} %O %A %B %L %P`];
    });
    const withFlags = (git: GitCall): Promise<Result> => use((args, options) => git([...flags, ...args], options));
    return await withAttributes(mirror, base, withFlags, shell?.cwd);
  } finally {
    rmSync(paths.tree(tree), { recursive: true, force: true });
  }
}

/** A driver is given a worker's files, and may run a package manager on them, so it runs in the jail. */
function jailedDriver({ prefix, env }: Shell, command: string): string {
  const expand =
    'c=$0; c=${c//\\%O/$1}; c=${c//\\%A/$2}; c=${c//\\%B/$3}; c=${c//\\%L/$4}; exec sh -c "${c//\\%P/\\"\\$1\\"}" sh "$5"';
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value ?? ""}`);
  const words = ["env", "-i", ...variables, ...prefix, "bash", "-c", expand, command];
  // Git reads the result outside the jail, so that must not have become a link.
  return `${words.map(quote).join(" ")} "$@"; status=$?\n[ ! -L "$2" ] || { rm "$2"; exit 1; }\nexit $status\n`;
}
