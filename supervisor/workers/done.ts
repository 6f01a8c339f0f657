import { get } from "../../src/core/lookup.ts";
import { Refusal } from "../../src/errors.ts";
import { hasClone, prepareClone } from "../../src/git/item-tree.ts";
import { HalfDone } from "../../src/git/tree-health.ts";
import type { Context } from "../context.ts";

/** Refuses a coder's `done` while its tree does not hold its whole work. Its turn goes on, so this costs no attempt. */
export async function refuseEarlyDone({ state, project }: Context, worker: string): Promise<void> {
  const assignment = state.assignments[state.workers[worker]?.assignment ?? ""];
  if (!assignment?.writes || !assignment.prepared) return;
  const item = get(state.items, assignment.item);
  if (!item.tree) return;
  try {
    if (await hasClone(project, item, item.tree)) return;
  } catch (error) {
    if (error instanceof HalfDone) throw new Refusal(`Nothing was handed in. ${error.advice} Then call done again.`);
    // Collecting the work meets the same fault, and shows it to a person.
    if (error instanceof Refusal) return;
    throw error;
  }
  await prepareClone(project, item, item.tree, new AbortController().signal);
  throw new Refusal(
    "Nothing was handed in. Your tree was gone, and has been made again as it was when you got your brief. Make your changes again, then call done.",
  );
}
