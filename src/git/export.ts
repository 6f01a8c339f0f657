import { mkdirSync } from "node:fs";
import { removeTree } from "../checks/clean-tree.ts";
import { treeFolders } from "../jail/shell.ts";
import type { Project } from "../project.ts";
import { gitIn } from "./git.ts";

/**
 * Recreates a tree as a self-contained checkout of one commit, so that it can be sent to a host.
 * `git archive` would not do: attributes in the commit can make it leave files out.
 */
export async function exportCommit(project: Project, tree: string, sha: string): Promise<void> {
  const { work } = treeFolders(project, tree);
  await removeTree(project, tree);
  mkdirSync(work, { recursive: true, mode: 0o700 });
  const git = gitIn(work, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });
  await git(["init", "--quiet", `--object-format=${project.mirror.objectFormat}`]);
  await git(["fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--", project.mirror.folder, sha]);
  await git(["checkout", "--quiet", "--detach", sha]);
}
