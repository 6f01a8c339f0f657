import { existsSync } from "node:fs";
import { join } from "node:path";
import { shortened } from "../api/text.ts";
import { cleanTree, removeTree } from "../checks/clean-tree.ts";
import { excerpt } from "../checks/excerpt.ts";
import { excludeSetupOutput } from "../checks/left-out.ts";
import { setupKey } from "../checks/setup.ts";
import { setUpAgain } from "../checks/setup-again.ts";
import type { Tree } from "../core/evidence.ts";
import { Refusal } from "../errors.ts";
import { readJson, writeWhole } from "../files.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";
import { diffOf, squash } from "./changes.ts";
import { fields } from "./git.ts";
import type { Mirror } from "./mirror.ts";
import { editedFunction } from "./scripts.ts";
import { HalfDone, mendTree } from "./tree-health.ts";
import { inTree, takeWork, uncommitted } from "./trees.ts";

// The folders in which a person tries an item's change, and edits it.

/** `from` is the commit that edits are counted from, and `key` that of the last set-up that passed. */
type Record = { from: string; key?: string };

const treeOf = (item: string): string => `checkout-${item}`;
const recordFile = ({ paths }: Project, item: string): string => join(paths.tree(treeOf(item)), "checkout.json");
export const checkoutPath = (project: Project, item: string): string => treeFolders(project, treeOf(item)).work;

const recordOf = (project: Project, item: string): Record | undefined =>
  existsSync(checkoutPath(project, item)) ? readJson<Record>(recordFile(project, item)) : undefined;

/** Makes an item's checkout hold a commit, set up. One with edits is left as it is. Gives what the person should know. */
export async function makeCheckout(project: Project, item: string, sha: string): Promise<string | undefined> {
  const name = treeOf(item);
  const known = recordOf(project, item);
  if (known && (await hasEdits(project, name, known.from)))
    return `It holds edits of yours, so it was left as it is. \`pipeline amend ${item}\` takes them.`;

  if (known) {
    await inTree(project, name, 'git reset --quiet --hard "$1"', { args: [sha] });
    writeWhole(recordFile(project, item), JSON.stringify({ ...known, from: sha }));
  } else await removeTree(project, name);
  const { key } = await setupKey(project, sha);
  if (known?.key === key) return undefined;
  // Setting up again keeps the ignored files that the person has made.
  const ran = await (known ? setUpAgain : cleanTree)(project, name, sha, new AbortController().signal);
  if (project.profile.checks.setup) await excludeSetupOutput(project, name, sha);
  const failed = ran && ran.exitCode !== 0;
  writeWhole(recordFile(project, item), JSON.stringify({ from: sha, key: failed ? undefined : key }));
  return failed ? `Set-up failed there:\n\n${excerpt(ran)}` : undefined;
}

async function hasEdits(project: Project, name: string, from: string): Promise<boolean> {
  const script = `${editedFunction}
    edited | xargs -0 git -c core.fsmonitor=false status --porcelain --; git diff --name-only "$1" HEAD`;
  return (await inTree(project, name, script, { args: [from] })) !== "";
}

/** The edits in an item's checkout, committed or not, as one change. `taken` notes that they count no more. */
export async function editsIn(project: Project, item: string): Promise<{ edits: Tree; taken(): void }> {
  const known = recordOf(project, item);
  if (!known) throw new Refusal(`#${item} has no checkout. \`pipeline checkout ${item}\` makes one to edit.`);
  await mendTree(project, treeOf(item), known.from).catch((error: unknown) => {
    throw error instanceof HalfDone ? new Refusal(`Nothing was taken. ${error.advice}`) : error;
  });
  const work = await takeWork(project, treeOf(item), [known.from]);
  return {
    edits: { base: known.from, work, change: await squash(project.mirror, known.from, work, "Edits\n") },
    taken: () => writeWhole(recordFile(project, item), JSON.stringify({ ...known, from: work })),
  };
}

/** Edits in a line: the subject of the person's own last commit, or else the first line that they changed. */
export async function summaryOfEdits(mirror: Mirror, { base, work, change }: Tree): Promise<string> {
  const subjects = await fields(mirror.git(["log", "-z", "--format=%s", `${base}..${work}`]));
  const own = subjects.find((subject) => subject !== uncommitted);
  if (own) return shortened(own, 300);
  const hunks = (await diffOf(mirror, base, work))
    .split(/^diff --git /m)
    .map((file) => file.replace(/^[^]*?(\n@@|$)/, ""));
  const [changed = ""] = /^[-+].*[\p{L}\p{N}].*(\n[-+].*)*/mu.exec(hunks.join("\n")) ?? [];
  const [added, removed] = [/^\+(.*\S)/m, /^-(.*\S)/m].map((sign) =>
    shortened(sign.exec(changed)?.[1]?.trim() ?? "", 120),
  );
  if (added) return `Write \`${added}\`${removed ? `, not \`${removed}\`` : ""}.`;
  return removed ? `Leave out \`${removed}\`.` : `Take care with ${change?.files[0]}.`;
}
