import type { WriteBack } from "../../core/issues/write-back.ts";
import { Outage, Refusal } from "../../errors.ts";
import { shortHash } from "../../paths.ts";
import type { Draft, Finished, Note } from "../tracker.ts";
import { type GitHub, issueRoute, issuesRoute } from "./api.ts";
import { absent } from "./client.ts";
import { type Milestone, openMilestones, openRows } from "./listing.ts";
import { type Filter, hasLabel, isStateLabel, labelsOf, originalOf, type Row, readRow, trusted } from "./rows.ts";
import { marker, withoutMarkers } from "./text.ts";

// Each write to an issue begins by reading it through the filter, so no other issue is ever written to.

export async function file(github: GitHub, filter: Filter, draft: Draft): Promise<Row> {
  const { title, body, labels = [], from } = draft;
  const mark = marker(from ? `from-${from}` : `filed-${shortHash(`${title}\n${body}`)}`);
  async function already(): Promise<Row | undefined> {
    for (const row of await openRows(github, filter))
      if (row.body?.includes(mark) && (await trusted(github, row))) return row;
  }
  const milestone = await milestoneFor(github, filter, draft.milestone);
  const params = {
    title,
    body: [withoutMarkers(body), from && `Reported in #${from}.`, mark].filter(Boolean).join("\n\n"),
    labels: [...new Set([filter.label, ...labels])].filter(Boolean),
    ...(milestone && { milestone: milestone.number }),
  };
  const row = await github
    .write<Row>({ what: `file "${title}"`, route: `POST ${issuesRoute}`, params, already })
    .catch(async (error: unknown) => {
      const filed = error instanceof Outage && (await already());
      if (!filed) throw error;
      return filed;
    });
  if (!row) throw new Refusal("Nothing was filed, since tracker.dry_run is set.");
  return row;
}

/** The profile's milestone wins, since an issue outside it would never be taken. */
async function milestoneFor(github: GitHub, filter: Filter, title?: string): Promise<Milestone | undefined> {
  if (filter.milestone) {
    const found = (await openMilestones(github)).find((open) => open.title === filter.milestone);
    if (!found) throw new Refusal(`tracker.milestone: no open milestone is called "${filter.milestone}".`);
    return found;
  }
  if (!title) return undefined;
  const route = "/repos/{owner}/{repo}/milestones";
  // A closed milestone keeps its title, so no second one can be made.
  const already = async (): Promise<Milestone | undefined> =>
    (await github.readAll<Milestone>(`GET ${route}`, { state: "all" })).find(
      (one) => one.title.toLowerCase() === title.toLowerCase(),
    );
  return github.write({ what: `make the milestone "${title}"`, route: `POST ${route}`, params: { title }, already });
}

export async function note(github: GitHub, filter: Filter, id: string, { key, text, close }: Note): Promise<void> {
  const found = await readRow(github, filter, id);
  const row = found && (await trusted(github, found));
  if (!row) return;
  await github.comment(id, key, text);
  if (!close) return;
  const original = originalOf(row);
  if (original && (await readRow(github, filter, original)))
    await github.comment(original, `rewritten-${id}`, `This was taken up as #${id}, which is now closed.\n\n${text}`);
  await setLabel(github, row, null);
  await github.write({
    what: `close #${id}`,
    route: `PATCH ${issueRoute}`,
    params: { issue_number: row.number, state: "closed", state_reason: "completed" },
    already: async () => row.state === "closed",
  });
}

/** Posts an issue's missing comments and sets its state label. Returns false if the issue was left alone. */
export async function writeBack(
  github: GitHub,
  filter: Filter,
  { issue, label, notes, landed }: WriteBack,
): Promise<boolean> {
  const row = await readRow(github, filter, issue);
  if (!row || (row.state !== "open" && !landed)) return false;
  for (const { key, text } of notes) await github.comment(issue, key, text);
  await setLabel(github, row, row.state === "open" ? label : null);
  return !filter.dry_run;
}

export async function closeFinished(
  github: GitHub,
  filter: Filter,
  { kind, number }: Omit<Finished, "title">,
): Promise<void> {
  if (kind === "parent")
    return note(github, filter, String(number), {
      key: "finished",
      text: "All its sub-issues are closed.",
      close: true,
    });
  await github.write({
    what: `close milestone ${number}`,
    route: "PATCH /repos/{owner}/{repo}/milestones/{milestone_number}",
    params: { milestone_number: number, state: "closed" },
  });
}

/** Adds and removes single labels, since replacing the list would undo a person's change. */
async function setLabel(github: GitHub, row: Row, label: string | null): Promise<void> {
  const issue_number = row.number;
  if (label && !hasLabel(row, label)) {
    const params = { issue_number, labels: [label] };
    await github.write({ what: `label #${issue_number} ${label}`, route: `POST ${issueRoute}/labels`, params });
  }
  for (const name of labelsOf(row).filter((other) => isStateLabel(other) && other !== label)) {
    const what = `take the label ${name} off #${issue_number}`;
    await github
      .write({ what, route: `DELETE ${issueRoute}/labels/{name}`, params: { issue_number, name } })
      .catch(absent(null));
  }
}
