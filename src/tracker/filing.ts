import type { Event } from "../core/events.ts";
import type { Issue } from "../core/issue.ts";
import { oneSpaced, titleKey } from "../core/issues/titles.ts";
import { hasIssue } from "../core/item.ts";
import type { State } from "../core/state.ts";
import { Refusal } from "../errors.ts";
import { intake, roomIn, tooMany } from "./intake.ts";
import type { Draft, Tracker } from "./tracker.ts";

/** A command's host, or the supervisor. */
type Filer = { readonly tracker: Tracker; readonly state: State; append(events: Event[]): unknown };

/** Files an issue, which is an item from then on. */
export async function fileIssue(filer: Filer, draft: Draft): Promise<Issue> {
  if (roomIn(filer.state) <= 0) throw new Refusal(`Nothing was filed. ${tooMany}`);
  const issue = await filer.tracker.add({ ...draft, title: oneSpaced(draft.title) }, [
    ...Object.keys(filer.state.items),
    String(filer.state.archive.highest),
  ]);
  return takeIn(filer, issue);
}

/** Files an issue, unless an open one other than `but` has its title. So what was cut short can be repeated. */
export const fileOnce = async (filer: Filer, draft: Draft, but?: string): Promise<Issue> =>
  (await openIssueTitled(filer, draft.title, but)) ?? fileIssue(filer, draft);

/** The open issue that has a title, whoever filed it. The tracker is read first: a crash may have kept one from the journal. */
export async function openIssueTitled(filer: Filer, title: string, but?: string): Promise<Issue | undefined> {
  const before = filer.state;
  const listing = await filer.tracker.list(before);
  filer.append(intake(filer.state, listing, { whole: true, before }));
  // A title of symbols alone has no key.
  const key = (text: string): string => titleKey(text) || text;
  return Object.values(filer.state.items).find(
    (item) => item.issue.open && hasIssue(item) && item.id !== but && key(item.issue.title) === key(title),
  )?.issue;
}

export function takeIn(filer: Omit<Filer, "tracker">, issue: Issue): Issue {
  filer.append(intake(filer.state, { issues: [issue], problems: {} }, { whole: false }));
  return issue;
}
