import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { quote, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import { capped } from "../limits.ts";
import type { Project } from "../project.ts";
import { filtersIn } from "./attributes.ts";
import { cloneScript } from "./clone.ts";
import { setting } from "./config.ts";
import { trustedCommit } from "./source.ts";

/** One of the user's clean and smudge filters. `failure` says why it does not work in the jail. */
export type Filter = { name: string; failure?: string };

const tried = new WeakMap<Project, Map<string, Promise<Filter>>>();

/** The filters, other than LFS, that a commit uses and the user has configured. Each is tried once, on the base. */
export async function filtersAt(project: Project, sha: string): Promise<Filter[]> {
  const repository = project.mirror;
  const isConfigured = (name: string): boolean =>
    ["clean", "smudge", "process"].some((key) => setting(repository.config, `filter.${name}.${key}`));
  const names = [...(await filtersIn(repository, sha))].filter((name) => name !== "lfs" && isConfigured(name));
  const known = tried.get(project) ?? new Map<string, Promise<Filter>>();
  tried.set(project, known);
  for (const name of names) if (!known.has(name)) known.set(name, tryFilter(project, name, sha));
  return Promise.all(names.map((name) => known.get(name) as Promise<Filter>)).catch((error: unknown) => {
    known.clear();
    throw error;
  });
}

async function tryFilter(project: Project, name: string, sha: string): Promise<Filter> {
  const repository = project.mirror;
  const clone = { repository, sha: (await trustedCommit(repository)) ?? sha, submodules: [], filters: [] };
  const settings = repository.config.filter(([key]) => key.startsWith(`filter.${name}.`));
  const files = `git ls-files -z ${quote(`:(attr:filter=${name})`)}`;
  const input = `${await cloneScript(clone)}
    ${settings.map((pair) => `git config ${pair.map(quote).join(" ")}`).join("\n")}
    ${files} | xargs -0 rm -f --; ${files} | git checkout-index -z --stdin; git add --renormalize .`;
  const tree = `filter-${randomUUID()}`;
  try {
    const shell = shellFor(project, tree, "git");
    const { exitCode, output } = await runIn(shell, 'export LC_ALL=C; set -e; eval "$(cat)"', {
      input,
      timeout: 600_000,
    });
    // Unless a filter is marked as required, git carries on without it.
    return exitCode === 0 && !/^error: /m.test(output) ? { name } : { name, failure: capped(output.trim(), 500) };
  } finally {
    rmSync(project.paths.tree(tree), { recursive: true, force: true });
  }
}
