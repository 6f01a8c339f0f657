import type { Effect, Results } from "../core/effects.ts";
import type { Tree } from "../core/evidence.ts";
import { hasIssue, type Item } from "../core/item.ts";
import { prerequisites } from "../core/items/dependencies.ts";
import { get } from "../core/lookup.ts";
import type { Chain, State } from "../core/state.ts";
import { joinedAt, tipOf } from "../core/train/members.ts";
import type { Project } from "../project.ts";
import { describe, rebase } from "./changes.ts";
import { retitled } from "./item-tree.ts";
import { mergeInto } from "./merges.ts";

type Synced = { tree: Tree; conflict: string | null };

/** Puts an item's change on the base's tip, by itself. */
export type Sync = (item: Item) => Promise<Synced>;

/**
 * Stacks items' changes, each with exactly the patch that was reviewed. One that conflicts with those before
 * it is left for the next chain, since its coder can do nothing about work that is not on the base yet.
 */
export async function chainOn(
  project: Project,
  state: State,
  { base, links }: Chain,
  items: Effect<"chain">["items"],
  sync: Sync,
): Promise<Results["chain"]> {
  const chain: Results["chain"] = { base, links: [...links], misfits: [] };
  for (const { id, joined } of items) {
    const item = get(state.items, id);
    if (joinedAt(item) !== joined) continue;
    if (!prerequisites(state, item).every((on) => chain.links.some((link) => link.item === on.id))) continue;
    const { sha, ...misfit } = await onTop(project, state, item, tipOf(chain), sync);
    if (sha) chain.links.push({ item: id, joined, sha });
    else if (chain.links.length === 0) chain.misfits.push({ item: id, joined, ...misfit });
  }
  return chain;
}

/** It has a `sha` if it fits. */
async function onTop(
  project: Project,
  state: State,
  item: Item,
  top: string,
  sync: Sync,
): Promise<Synced & { sha?: string }> {
  const own = item.tree as Tree;
  if (item.origin === "merge") {
    const merged = await mergeInto(project, top, state.branches?.defaultSha ?? top, item.issue.title);
    return { ...merged, sha: merged.tree.change?.head };
  }
  const synced = own.code
    ? await sync(item)
    : await rebase(project, hasIssue(item) ? await retitled(project, item, own) : own, top);
  const { tree, conflict } = synced;
  if (conflict || tree.change?.patch !== own.change?.patch) return synced;
  if (!tree.code) return { ...synced, sha: tree.change?.head };

  // Of a tree that holds files from outside the repository, only the code goes by train.
  const change = await describe(project.mirror, tree.code.base, tree.code.head as string);
  const code = await rebase(project, { base: tree.code.base, work: tree.work, change }, top);
  return {
    ...synced,
    sha: code.conflict || code.tree.change?.patch !== change?.patch ? undefined : code.tree.change?.head,
  };
}
