import type { Effect } from "../effects.ts";
import { oneSpaced, titleKey } from "../issues/titles.ts";
import type { Item } from "../item.ts";
import { firstStep, itemList } from "../lookup.ts";
import { type At, type Decision, start } from "../world.ts";
import { moveTo, ok } from "./moves.ts";

type Child = Effect<"split">["drafts"][number];

const mostChildren = 8;

/** Files the `children` that its input names, and closes the item once they have all landed. With none, the item goes on. */
export function splitStep(at: At): Decision {
  const { world, item, step } = at;
  const drafts = childrenOf(item, item.outputs[step.inputs[0] ?? ""]);
  if (drafts.length < 2 && item.children.length === 0) return ok(at);
  if (item.children.length === 0) return start({ kind: "split", item: item.id, drafts });

  const isOver = (child?: Item): boolean => !child || (child.status === "closed" && !child.issue.open);
  const open = item.children.filter((id) => !isOver(world.state.items[id]));
  if (open.length > 0) return `split up; waits for ${itemList(open)}`;
  return moveTo(at, firstStep(world.profile, "close").name);
}

/** A child is never split again, so one issue makes a bounded number of others. */
function childrenOf({ id, issue }: Item, output: unknown): Child[] {
  const { children } = (output ?? {}) as { children?: Partial<Child>[] };
  if (!Array.isArray(children) || /^Part of: #\d+$/m.test(issue.body)) return [];
  const drafts = children.map(({ title, body = "" }) => ({
    title: oneSpaced(String(title)).slice(0, 200),
    body: `${body}\n\nPart of: #${id}`,
  }));
  const distinct = Map.groupBy(drafts, ({ title }) => titleKey(title));
  distinct.delete(titleKey(issue.title));
  return [...distinct.values()].flatMap((same) => same.slice(0, 1)).slice(0, mostChildren);
}
