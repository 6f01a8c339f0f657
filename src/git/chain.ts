import { joinedAt, tipOf } from "../core/candidate/members.ts";
import type { Effect, Results } from "../core/effects.ts";
import type { Tree } from "../core/evidence.ts";
import { prerequisites } from "../core/items/dependencies.ts";
import { get } from "../core/lookup.ts";
import type { State } from "../core/state.ts";
import type { Project } from "../project.ts";
import { rebase } from "./changes.ts";
import { retitled } from "./item-tree.ts";

type Items = Effect<"chain">["items"];

/**
 * Stacks items' changes, each with exactly the patch that was reviewed. One that conflicts with those before
 * it is left for the next chain, since its coder can do nothing about work that is not on the base yet.
 */
export async function chainOn(project: Project, base: string, state: State, items: Items): Promise<Results["chain"]> {
  const chain: Results["chain"] = { base, links: [], misfits: [] };
  for (const { id, joined } of items) {
    const item = get(state.items, id);
    if (joinedAt(item) !== joined) continue;
    if (!prerequisites(state, item).every((on) => chain.links.some((link) => link.item === on.id))) continue;
    const { tree, conflict } = await rebase(project, await retitled(project, item, item.tree as Tree), tipOf(chain));
    if (!conflict && tree.change && tree.change.patch === item.tree?.change?.patch)
      chain.links.push({ item: id, joined, sha: tree.change.head });
    else if (chain.links.length === 0) chain.misfits.push({ item: id, joined, tree, conflict });
  }
  return chain;
}
