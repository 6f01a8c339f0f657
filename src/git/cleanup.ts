import { existsSync } from "node:fs";
import { removeTree } from "../checks/clean-tree.ts";
import { leftOut } from "../checks/left-out.ts";
import { leftOutOf } from "../core/evidence.ts";
import { type Item, landedHead } from "../core/item.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import { capped } from "../limits.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { editedFunction, submoduleFunctions } from "./scripts.ts";
import { keepAsSpare } from "./spare-trees.ts";
import { mendTree } from "./tree-health.ts";
import { inTree } from "./trees.ts";

/** Removes a closed item's tree if no work would be lost. Otherwise returns why it is kept. */
export async function cleanItem(project: Project, item: Item): Promise<string | null> {
  const name = item.treeName;
  const { work, record } = treeFolders(project, name);
  // The record is deleted first, so a tree without one was only half made or half removed.
  const isWhole = existsSync(work) && existsSync(record);
  const afterMending = async (error: unknown): Promise<string[]> => {
    if (!item.tree) throw error;
    return (await mendTree(project, name, item.tree.work)) ? reasonsToKeep(project, item, name) : [];
  };
  const reasons = isWhole ? await reasonsToKeep(project, item, name).catch(afterMending) : [];
  if (reasons.length > 0) return capped(reasons.join("; "), 1000);
  // The coder of a withdrawn item may still have a command running in its tree.
  await (item.landed ? keepAsSpare : removeTree)(project, name);
  return null;
}

async function reasonsToKeep(project: Project, item: Item, name: string): Promise<string[]> {
  const { issue, tree } = item;
  const script = `${submoduleFunctions}${editedFunction}
    # Git does not see files in the folder of a submodule that is not checked out.
    unseen() { submodules | while IFS= read -r -d '' path; do [ -e "$path/.git" ] || [ -z "$(ls -A "$path")" ] || echo "\${path#./}"; done; }
    { edited | xargs -0 git -c core.fsmonitor=false status --porcelain --ignore-submodules=none -- | cut -c4-; unseen; } | head -n 20 | paste -sd, -; echo .
    git rev-list --count HEAD --branches --glob='refs/stash*' --not "$@"`;
  const [uncommitted, commits] = (
    await inTree(project, name, script, { args: tree ? [tree.work, tree.base] : ["HEAD"] })
  ).split(/\n?^\.\n/m);
  const ignored = tree ? leftOutOf(item, await leftOut(project, name, tree.work)) : [];
  const reasons = [
    issue.open && "its issue is still open",
    uncommitted && `uncommitted: ${uncommitted.replaceAll(",", ", ")}`,
    ignored.length > 0 && `ignored by git, and so in no commit: ${ignored.slice(0, 20).join(", ")}`,
    commits !== "0" && "it has commits that were never handed in",
    tree?.change && landedHead(item) !== tree.change.head && "its work has not landed",
    item.landed && outsideFilesOf(project)?.unpublished(item),
  ];
  return reasons.filter((reason) => typeof reason === "string" && reason !== "") as string[];
}
