import { existsSync } from "node:fs";
import { filtersOf } from "../git/attributes.ts";
import { changedFiles, submoduleMode } from "../git/files.ts";
import { filtersAt } from "../git/filters.ts";
import { lfsObject, pointersIn } from "../git/lfs.ts";
import { submodulesAt } from "../git/submodules.ts";
import type { Project } from "../project.ts";

/** What in a change would not come out of a fresh clone as the coder left it. */
export async function uncloneable(project: Project, base: string, head: string): Promise<string[]> {
  const { mirror } = project;
  const changed = await changedFiles(mirror, base, head);
  const [filters, configured, submodules] = await Promise.all([
    filtersOf(mirror, head, [...changed.keys()]),
    filtersAt(project, head),
    submodulesAt(mirror, head),
  ]);
  const pointers = await pointersIn(mirror, new Map([...changed].filter(([path]) => filters.get(path) === "lfs")));

  return [...changed].flatMap(([path, { mode, size }]) => {
    if (mode === submoduleMode) {
      const submodule = submodules.find((each) => each.path === path);
      if (!submodule)
        return `${path} is a git repository of its own; remove its .git folder, and run \`git rm --cached\` on it`;
      return submodule.failure
        ? `${path} is a submodule, and its own remote lacks this commit, so edits inside it cannot land. Check out the commit that it was at, or ask a person. (${submodule.failure})`
        : [];
    }
    const filter = filters.get(path);
    if (!mode.startsWith("100")) return [];
    if (configured.some(({ name, failure }) => name === filter && failure !== undefined))
      return `${path} needs the filter ${filter}, which does not work here, so only a person can change it`;
    if (filter !== "lfs" || size === 0) return [];
    const pointer = pointers.get(path);
    if (!pointer)
      return `${path} belongs in Git LFS, but was committed without its filter; run \`git add --renormalize\` on it`;
    return existsSync(lfsObject(mirror.folder, pointer.oid))
      ? []
      : `${path} is a Git LFS pointer whose content is missing`;
  });
}
