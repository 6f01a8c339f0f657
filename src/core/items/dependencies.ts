import type { Profile } from "../../profile/schema.ts";
import { codeBase } from "../evidence.ts";
import type { Item } from "../item.ts";
import type { State } from "../state.ts";
import type { World } from "../world.ts";

/** The items that have to land before this one. */
export function prerequisites({ items }: State, item: Item): Item[] {
  const open: Item[] = [];
  for (const id of item.declared.after) if (items[id] && !isMet(items[id])) open.push(items[id]);
  return open;
}

/** A tree that also holds files from outside the repository has landed all of its change only once the item closes. */
const isMet = ({ landed, revertedBy, done, issue, status, tree }: Item): boolean =>
  landed && !revertedBy && (status === "closed" || !tree?.code)
    ? !done?.residue || !issue.open
    : status === "closed" && !issue.open;

/** The commit that an item builds on in place of the base: its one open prerequisite's, as last checked green. */
export function stackOf(state: State, profile: Profile, item: Item): { on: Item; head: string } | undefined {
  const [on, second] = prerequisites(state, item);
  if (!profile.run.stack || !on?.tree || second) return;
  if (on.status === "stopped" || on.status === "closed") return;
  if (prerequisites(state, on).length > 0) return;
  // Until the open one is on the current base, it may lack another that has landed.
  const isBehind = codeBase(on.tree) !== state.branches?.baseSha;
  if (!item.step && isBehind && item.declared.after.some((id) => state.items[id]?.landed)) return;
  const isGreen = (sha = ""): boolean => on.checks[sha]?.failure === null && on.checks[sha].exact;
  // While the prerequisite is being changed again, an item that has begun stays where it is.
  const head = [on.tree.change?.head, item.tree?.base].find(isGreen);
  return head ? { on, head } : undefined;
}

/** What an item builds on. One whose prerequisite has stopped meanwhile stays where it is. */
export function baseFor(state: State, profile: Profile, item: Item, tip: string): string {
  const [open] = prerequisites(state, item);
  return stackOf(state, profile, item)?.head ?? (open && (item.tree?.base ?? open.tree?.change?.head)) ?? tip;
}

/** Why an item's prerequisites keep it from going on, if they do. */
export function blocked(state: State, profile: Profile, item: Item): string | undefined {
  if (item.declared.after.length === 0) return;
  const isLeftOut = (id: string): boolean =>
    !state.items[id]?.issue.open && !state.items[id]?.done && state.outside.includes(id);
  const other = item.step ? undefined : item.declared.after.find(isLeftOut);
  if (other) return `waits for #${other}, which the pipeline does not take`;
  const open = prerequisites(state, item);
  if (open.length === 0 || item.landed || stackOf(state, profile, item)) return;
  return `waits for ${open.map((other) => `#${other.id}${whyUnmet(other)}`).join(" and ")}`;
}

function whyUnmet({ status, landed, revertedBy }: Item): string {
  if (status === "stopped") return ", which has stopped";
  if (status !== "closed") return "";
  const why = revertedBy ? "was reverted" : landed ? "has work left" : "was abandoned";
  return `, which ${why}: start it again, or close its issue`;
}

/** A cycle of open items that each wait for the next, if there is one. */
export function cycleIn({ state, open }: World): string[] | undefined {
  const cleared = new Set<Item>();
  const path = new Set<Item>();
  for (const first of open) {
    if (first.declared.after.length === 0) continue;
    // Depth first, without recursion: a chain may be thousands long.
    for (const stack = [first]; stack.length > 0; ) {
      const top = stack.at(-1) as Item;
      const next = top.status === "closed" ? undefined : prerequisites(state, top).find((other) => !cleared.has(other));
      path.add(top);
      if (next && path.has(next)) return [...stack.slice(stack.indexOf(next)), next].map(({ id }) => id);
      if (next) stack.push(next);
      else cleared.add(stack.pop() as Item);
    }
  }
}

/** How many open items wait on each of some items, directly or through others. */
export function unblocking(state: State, items: Item[]): Map<Item, number> {
  const edges = Object.values(state.items).flatMap((item) =>
    item.status === "closed" ? [] : item.declared.after.map((on) => ({ on, id: item.id })),
  );
  const waiting = Map.groupBy(edges, ({ on }) => on);
  return new Map(
    items.map((item) => {
      const reached = new Set([item.id]);
      for (const on of reached) for (const { id } of waiting.get(on) ?? []) reached.add(id);
      return [item, reached.size - 1];
    }),
  );
}
