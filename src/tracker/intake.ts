import { isDeepStrictEqual } from "node:util";
import { standingNotice } from "../core/entry.ts";
import type { Event } from "../core/events.ts";
import { hasIssue } from "../core/item.ts";
import { isAnotherIssue } from "../core/items/replaced.ts";
import type { State } from "../core/state.ts";
import { close, raise } from "../core/world.ts";
import { limits } from "../limits.ts";
import { activityEvents } from "./activity.ts";
import type { Listing } from "./tracker.ts";

/**
 * The events that bring the state into line with what the tracker lists. Only a `whole` list shows what is gone.
 * `before` is the state when the list was asked for: what has been learnt since is newer than the list.
 */
export function intake(
  state: State,
  { issues, problems, activity, outside = [] }: Listing,
  { whole, before = state }: { whole: boolean; before?: State },
): Event[] {
  const listed = new Set([...issues.map((issue) => issue.id), ...Object.keys(problems)]);
  const changed = issues.filter((issue) => {
    const known = state.items[issue.id]?.issue;
    return known?.open && issue.open ? !isDeepStrictEqual(known, issue) : issue.open !== (known?.open ?? false);
  });
  const leftOut = new Set(changed.filter(({ id }) => !state.items[id]).slice(Math.max(roomIn(state), 0)));
  const full = leftOut.size > 0 ? [`${tooMany} The rest are taken as these close.`] : [];
  const gone = Object.values(state.items)
    .filter((item) => whole && hasIssue(item) && item.issue.open && !listed.has(item.id))
    .map(({ issue }) => ({ ...issue, open: false }));
  const seen = [...changed.filter((issue) => !leftOut.has(issue)), ...gone]
    .filter(({ id }) => state.items[id]?.issue === before.items[id]?.issue)
    .map((issue): Event => {
      // A forge, which reports activity, never gives a number out twice.
      const known = activity || !whole ? undefined : state.items[issue.id];
      return { type: "issue.seen", issue, ...(known && isAnotherIssue(known, issue) && { replaces: true }) };
    });
  const acted = activity ? activityEvents(state, before, activity) : [];
  const elsewhere: Event[] = isDeepStrictEqual(outside, state.outside)
    ? []
    : [{ type: "outside.seen", issues: outside }];
  return whole
    ? [...elsewhere, ...seen, ...acted, ...notices(state, "tracker", [...Object.values(problems), ...full])]
    : seen;
}

export const tooMany = `${limits.items} items are open, which is the limit.`;

export const roomIn = ({ items }: State): number =>
  limits.items - Object.values(items).filter(({ status }) => status !== "closed").length;

/** Keeps one notice in the queue for each problem that a source has now. */
export function notices(state: State, source: string, problems: string[]): Event[] {
  const shown = Object.values(state.queue).filter((entry) => entry.source === source);
  const opened = problems.filter((text) => !shown.some((entry) => entry.text === text));
  return [
    ...shown.filter((entry) => !problems.includes(entry.text)).flatMap(close),
    ...opened.flatMap((text) => raise(standingNotice(source, text))),
  ];
}
