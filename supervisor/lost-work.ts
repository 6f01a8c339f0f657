import type { Branches } from "../src/core/events.ts";
import { isDealtWith, reportLost } from "../src/core/items/lost.ts";
import type { State } from "../src/core/state.ts";
import { landedRecordOf } from "../src/git/landed.ts";
import type { Context } from "./context.ts";

/** The commits that items have put on the base. Those of items that have left the state have their refs already. */
const landedIn = ({ items }: State): { item: string; sha: string }[] =>
  Object.values(items).flatMap(({ id, origin, landed }) =>
    landed && !landed.place && origin === "issue" ? { item: id, sha: landed.sha } : [],
  );

/**
 * Gives landed commits their refs and, after a fetch, reports those that the remote has lost. `before` is the state as
 * that fetch began, since it cannot show what has landed later.
 */
export function lookForLostWork(context: Context, before: State, fetched?: Branches): Promise<void> {
  return context.inBackground("looking for lost work", async () => {
    const landed = landedRecordOf(context.project.mirror);
    await landed.keep(landedIn(before));
    if (!fetched) return;
    const lost = await landed.findLost({
      tips: [fetched.baseSha, fetched.defaultSha],
      formerBase: before.branches?.baseSha,
      isDealtWith: ({ item, sha }) => isDealtWith(context.state, item, sha),
    });
    context.append(reportLost(context.state, lost));
  });
}
