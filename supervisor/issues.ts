import { get } from "../src/core/lookup.ts";
import { messageOf, Outage, Refusal } from "../src/errors.ts";
import { takeIn } from "../src/tracker/filing.ts";
import { intake } from "../src/tracker/intake.ts";
import type { Listing, Remark } from "../src/tracker/tracker.ts";
import type { Context } from "./context.ts";

/** Journals what has changed on the tracker, or that it cannot be read. Then it gives the cause, unless that should pass. */
export async function readIssues(context: Context, isOver: () => boolean): Promise<unknown> {
  const { state: before, tracker } = context;
  const moot = (): boolean => isOver() || context.tracker !== tracker;
  let listing: Listing;
  try {
    listing = await tracker.list(before);
  } catch (cause) {
    const [error, passing] = [messageOf(cause), cause instanceof Outage];
    if (!moot() && context.state.stale?.error !== error) context.append([{ type: "tracker.failed", error, passing }]);
    return passing ? undefined : cause;
  }
  if (moot()) return;
  const recovered = context.state.stale ? [{ type: "tracker.recovered" } as const] : [];
  context.append([...intake(context.state, listing, { whole: true, before }), ...recovered]);
}

/** Reads an issue again before money is spent on it, and gives what allowed users have said there. */
export async function readAgain(context: Context, id: string): Promise<Remark[]> {
  const remarks = await readIssue(context, id);
  const { issue, landed } = get(context.state.items, id);
  if (!issue.open && !landed) throw new Refusal("its issue was closed or withdrawn");
  return remarks;
}

/** Takes in one issue of a forge. */
export async function readIssue(context: Context, id: string): Promise<Remark[]> {
  const { forge } = context.tracker;
  const { origin, issue: known } = get(context.state.items, id);
  if (!forge || origin !== "issue") return [];
  const { issue = { ...known, open: false }, remarks = [] } = (await forge.read(id)) ?? {};
  takeIn(context, issue);
  return remarks;
}
