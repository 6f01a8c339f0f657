import { declaredBy } from "../../core/issues/issue-lines.ts";
import { lastWrite } from "../../core/issues/state.ts";
import { questionKey, stateLabels } from "../../core/issues/write-back.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import type { State } from "../../core/state.ts";
import type { Activity, Listing } from "../tracker.ts";
import { type GitHub, issuesRoute } from "./api.ts";
import { absent } from "./client.ts";
import { type Filter, hasLabel, matches, originalOf, type Row, readRow, toIssue, trusted } from "./rows.ts";
import { isMarked, marker } from "./text.ts";

export type Milestone = { number: number; title: string; open_issues: number; closed_issues: number };

/** In this order a new issue changes only the last page, so the others stay cached. */
const openOldestFirst = { state: "open", sort: "created", direction: "asc" };

export const openRows = async (github: GitHub, filter: Filter): Promise<Row[]> => {
  // GitHub would take a comma for two labels.
  const labels = filter.label && !filter.label.includes(",") ? { labels: filter.label } : {};
  const rows = await github.readAll<Row>(`GET ${issuesRoute}`, { ...labels, ...openOldestFirst });
  return rows.filter((row) => matches(filter, row));
};

export const openMilestones = (github: GitHub): Promise<Milestone[]> =>
  github.readAll<Milestone>("GET /repos/{owner}/{repo}/milestones", { state: "open" }).catch(absent([]));

export async function list(github: GitHub, filter: Filter, state: State): Promise<Listing> {
  const activity: Activity = { strangers: [], finished: [], replies: await replies(github, state), resumed: [] };
  const listing: Listing = { issues: [], problems: {}, activity };
  const rewritten = new Set<string | undefined>();
  for (const found of await confirmedRows(github, filter, state)) {
    const { number, user, html_url, sub_issues_summary: children } = found;
    const item = state.items[number];
    const row = await trusted(github, found);
    if (!row) {
      activity.strangers.push({ number, author: user?.login ?? "a deleted account", url: html_url });
    } else if (children?.total && !item?.step) {
      // Its sub-issues are the work.
      if (children.completed === children.total) activity.finished.push({ kind: "parent", number, title: row.title });
    } else {
      rewritten.add(originalOf(row));
      listing.issues.push(await toIssue(github, row));
      if (item && lostStopLabel(state, item, row)) activity.resumed.push(item.id);
    }
  }
  activity.strangers = activity.strangers.filter(({ number }) => !rewritten.has(String(number)));
  activity.finished.push(...(await finishedMilestones(github, state)));
  return { ...listing, outside: await outside(github, listing) };
}

/** The open issues that ours depend on, but that the filter leaves out. */
async function outside(github: GitHub, { issues }: Listing): Promise<string[]> {
  const ours = new Set(issues.map(({ id }) => id));
  const wanted = new Set(issues.flatMap((issue) => declaredBy(issue).after).filter((id) => !ours.has(id)));
  if (wanted.size === 0) return [];
  const open = await github.readAll<Row>(`GET ${issuesRoute}`, openOldestFirst);
  return open.map(({ number }) => String(number)).filter((id) => wanted.has(id));
}

/** A list can lag, or shift between its pages, so each change that it shows is confirmed by reading the issue. */
async function confirmedRows(github: GitHub, filter: Filter, state: State): Promise<Row[]> {
  const rows = new Map((await openRows(github, filter)).map((row) => [String(row.number), row]));
  for (const item of Object.values(state.items)) {
    const row = rows.get(item.id);
    const agrees = row ? item.issue.open && !lostStopLabel(state, item, row) : !item.issue.open;
    if (!hasIssue(item) || agrees) continue;
    // In a dry run a closed item's issue stays open, which must not look like a reopening.
    const pretended = filter.dry_run && item.status === "closed" && item.done;
    const now = pretended ? undefined : await readRow(github, filter, item.id);
    if (now?.state === "open") rows.set(item.id, now);
    else rows.delete(item.id);
  }
  return [...rows.values()].sort((a, b) => a.number - b.number);
}

function lostStopLabel(state: State, { id, status, stepRun }: Item, row: Row): boolean {
  const { written, label, upTo } = lastWrite(state, id);
  const shown = written && label === stateLabels.stopped && upTo === stepRun.id;
  return status === "stopped" && shown && !hasLabel(row, stateLabels.stopped);
}

/** The first thing that an allowed user said after each open question, and before the next one. */
async function replies(github: GitHub, { queue }: State): Promise<Activity["replies"]> {
  const found: Activity["replies"] = [];
  for (const entry of Object.values(queue)) {
    if (entry.kind !== "question" || !entry.item) continue;
    let asked = false;
    for (const { body, user } of await github.comments(entry.item).catch(absent([]))) {
      if (!body?.trim() || !(await github.isAllowed(user?.login))) continue;
      if (isMarked(body)) {
        if (body.includes("<!-- pipeline:question-")) asked = body.includes(marker(questionKey(entry)));
      } else if (asked) {
        found.push({ entry: entry.id, text: unquoted(body) });
        break;
      }
    }
  }
  return found.filter(({ text }) => text !== "");
}

/** A reply without what it quotes, which may be a stranger's words. */
export const unquoted = (body: string): string => body.replaceAll(/^ {0,3}>.*$/gm, "").trim();

/** Milestones with no open issue left, in which the pipeline has landed something. */
async function finishedMilestones(github: GitHub, { items, archive }: State): Promise<Activity["finished"]> {
  const ours = new Set(Object.values(items).flatMap(({ landed, issue }) => (landed && issue.milestone) ?? []));
  for (const { name, landed } of archive.milestones) if (landed > 0) ours.add(name);
  if (ours.size === 0) return [];
  return (await openMilestones(github))
    .filter(({ title, open_issues, closed_issues }) => ours.has(title) && open_issues === 0 && closed_issues > 0)
    .map(({ number, title }) => ({ kind: "milestone", number, title }));
}
