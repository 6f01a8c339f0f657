import { declaredBy } from "../../core/issues/issue-lines.ts";
import { lastWrite } from "../../core/issues/state.ts";
import { questionKey, stateLabels } from "../../core/issues/write-back.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import type { State } from "../../core/state.ts";
import { type Forge, type ForgeIssue, hasLabel } from "../../forge/forge.ts";
import type { Activity, Listing } from "../tracker.ts";
import { type Filter, isTrusted, openRows, originalOf, readRow, toIssue } from "./rows.ts";

export async function list(forge: Forge, filter: Filter, state: State): Promise<Listing> {
  const activity: Activity = { strangers: [], finished: [], replies: await replies(forge, state), resumed: [] };
  const listing: Listing = { issues: [], problems: {}, activity };
  const rewritten = new Set<string | undefined>();
  for (const row of await confirmedRows(forge, filter, state)) {
    const { number, author, url, children } = row;
    const item = state.items[number];
    if (!isTrusted(row)) {
      activity.strangers.push({ number, author: author ?? "a deleted account", url });
    } else if (children?.total && !item?.step) {
      // Its sub-issues are the work.
      if (children.completed === children.total)
        activity.finished.push({ kind: "parent", number, title: row.text.title });
    } else {
      rewritten.add(originalOf(row));
      listing.issues.push(await toIssue(row));
      if (item && lostStopLabel(state, item, row)) activity.resumed.push(item.id);
    }
  }
  activity.strangers = activity.strangers.filter(({ number }) => !rewritten.has(String(number)));
  activity.finished.push(...(await finishedMilestones(forge, state)));
  return { ...listing, outside: await outside(forge, listing) };
}

/** The open issues that ours depend on, but that the filter leaves out. */
async function outside(forge: Forge, { issues }: Listing): Promise<string[]> {
  const ours = new Set(issues.map(({ id }) => id));
  const wanted = new Set(issues.flatMap((issue) => declaredBy(issue).after).filter((id) => !ours.has(id)));
  if (wanted.size === 0) return [];
  const open = await forge.openIssues("");
  return open.map(({ number }) => String(number)).filter((id) => wanted.has(id));
}

/** A list can lag, or shift between its pages, so each change that it shows is confirmed by reading the issue. */
async function confirmedRows(forge: Forge, filter: Filter, state: State): Promise<ForgeIssue[]> {
  const rows = new Map((await openRows(forge, filter)).map((row) => [String(row.number), row]));
  for (const item of Object.values(state.items)) {
    const row = rows.get(item.id);
    const agrees = row ? item.issue.open && !lostStopLabel(state, item, row) : !item.issue.open;
    if (!hasIssue(item) || agrees) continue;
    // In a dry run a closed item's issue stays open, which must not look like a reopening.
    const pretended = filter.dry_run && item.status === "closed" && item.done;
    const now = pretended ? undefined : await readRow(forge, filter, item.id);
    if (now?.open) rows.set(item.id, now);
    else rows.delete(item.id);
  }
  return [...rows.values()].sort((a, b) => a.number - b.number);
}

function lostStopLabel(state: State, { id, status, stepRun }: Item, row: ForgeIssue): boolean {
  const { written, label, upTo } = lastWrite(state, id);
  const shown = written && label === stateLabels.stopped && upTo === stepRun.id;
  return status === "stopped" && shown && !hasLabel(row, stateLabels.stopped);
}

/** The first thing that an allowed user said after each open question, and before the next one. */
async function replies(forge: Forge, { queue }: State): Promise<Activity["replies"]> {
  const found: Activity["replies"] = [];
  for (const entry of Object.values(queue)) {
    if (entry.kind !== "question" || !entry.item) continue;
    let asked = false;
    for (const { text, key } of await forge.comments(Number(entry.item))) {
      if (key?.startsWith("question-")) asked = key === questionKey(entry);
      else if (asked && key === undefined) {
        found.push({ entry: entry.id, text });
        break;
      }
    }
  }
  return found;
}

/** Milestones with no open issue left, in which the pipeline has landed something. */
async function finishedMilestones(forge: Forge, { items, archive }: State): Promise<Activity["finished"]> {
  const ours = new Set(Object.values(items).flatMap(({ landed, issue }) => (landed && issue.milestone) ?? []));
  for (const { name, landed } of archive.milestones) if (landed > 0) ours.add(name);
  if (ours.size === 0) return [];
  return (await forge.milestones("open"))
    .filter(({ title, open_issues, closed_issues }) => ours.has(title) && open_issues === 0 && closed_issues > 0)
    .map(({ number, title }) => ({ kind: "milestone", number, title }));
}
