import type { Issue } from "../issue.ts";
import { oneSpaced, titleKey } from "../issues/titles.ts";
import type { Item } from "../item.ts";
import type { State } from "../state.ts";

/** Whether an issue only has the number of one that was abandoned, finished or deleted. */
export function isAnotherIssue({ issue: old, status, step }: Item, issue: Issue): boolean {
  const isOver = status === "closed" || !old.open;
  const isSameBody = old.body !== "" && oneSpaced(old.body) === oneSpaced(issue.body);
  return step !== null && isOver && issue.open && !isSameBody && titleKey(old.title) !== titleKey(issue.title);
}

/** Moves an item to an id of its own, such as `3-old`, with its work and its cost. Gives a tree for the new one. */
export function setAside(state: State, item: Item): string {
  const { id } = item;
  let count = 1;
  const idAt = (): string => (count === 1 ? `${id}-old` : `${id}-old${count}`);
  while (state.items[idAt()]) count += 1;
  for (const holder of [...Object.values(state.workers), ...Object.values(state.effects)])
    if ("item" in holder && holder.item === id) holder.item = idAt();
  Object.assign(item, { id: idAt(), origin: "replaced", reason: `a different issue took the number ${id}` });
  item.issue = { ...item.issue, open: false };
  state.items[item.id] = item;
  return `item-${id}.${state.seq}`;
}
