import { Refusal } from "../errors.ts";
import type { Project } from "../project.ts";
import { filesAt } from "./files.ts";
import { filtersAt } from "./filters.ts";
import { fetchLfs, lfsVersion, usesLfs } from "./lfs.ts";
import { flattened, submodulesAt } from "./submodules.ts";

/** What `doctor` tries of the things that a checkout of the base needs. It lists only those that the base uses. */
export async function treeProofs(project: Project, tip: string): Promise<Record<string, () => Promise<string>>> {
  const { mirror } = project;

  async function lfs(): Promise<string> {
    const version = await lfsVersion(mirror);
    await fetchLfs(mirror, tip);
    return `${version.split(" ")[0]} has downloaded the base's files`;
  }

  async function submodules(): Promise<string> {
    const all = flattened(await submodulesAt(mirror, tip));
    const states = all.map(({ path, cache, failure }) =>
      cache ? `${path} is checked out` : `${path} is left empty, as in your checkout${failure ? ` (${failure})` : ""}`,
    );
    return states.join("; ") || "none";
  }

  const usesFilters = await filtersAt(project, tip).then(
    ({ length }) => length > 0,
    () => true,
  );
  async function filters(): Promise<string> {
    const configured = await filtersAt(project, tip);
    const faults = configured.flatMap(({ name, failure }) =>
      failure === undefined
        ? []
        : `${name} does not work in the jail, which holds none of your keys. Its files stay as they are committed, and a change to one is refused. If it only lacks a program, list that in jail.readable.\n${failure}`,
    );
    if (faults.length > 0) throw new Refusal(faults.join("\n"));
    return `the jail runs ${configured.map(({ name }) => name).join(", ")}`;
  }

  return {
    ...((await usesLfs(mirror, tip)) && { "Git LFS": lfs }),
    ...((await filesAt(mirror, tip)).has(".gitmodules") && { submodules }),
    ...(usesFilters && { filters }),
  };
}
