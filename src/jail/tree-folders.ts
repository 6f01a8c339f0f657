import { join } from "node:path";
import type { Project } from "../project.ts";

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
