import type { WriteBack } from "../../core/issues/write-back.ts";
import { Outage, Refusal } from "../../errors.ts";
import { type Forge, type ForgeIssue, hasLabel, type Milestone } from "../../forge/forge.ts";
import { marker, withoutMarkers } from "../../forge/text.ts";
import { shortHash } from "../../paths.ts";
import type { Draft, Finished, Note } from "../tracker.ts";
import { type Filter, isStateLabel, isTrusted, openRows, originalOf, readRow } from "./rows.ts";

// Each write to an issue begins by reading it through the filter, so no other issue is ever written to.

export async function file(forge: Forge, filter: Filter, draft: Draft): Promise<ForgeIssue> {
  const { title, body, labels = [], from } = draft;
  const key = from ? `from-${from}` : `filed-${shortHash(`${title}\n${body}`)}`;
  const find = async (): Promise<ForgeIssue | undefined> =>
    (await openRows(forge, filter)).find(({ text }) => text?.key === key);
  const issue = {
    title,
    body: [withoutMarkers(body), from && `Reported in #${from}.`, marker(key)].filter(Boolean).join("\n\n"),
    labels: [...new Set([filter.label, ...labels])].filter(Boolean),
    milestone: await milestoneFor(forge, filter, draft.milestone),
  };
  const row =
    (await find()) ??
    (await forge.fileIssue(issue).catch(async (error: unknown) => {
      const filed = error instanceof Outage && (await find());
      if (!filed) throw error;
      return filed;
    }));
  if (!row) throw new Refusal("Nothing was filed, since tracker.dry_run is set.");
  return row;
}

/** The profile's milestone wins, since an issue outside it would never be taken. */
async function milestoneFor(forge: Forge, filter: Filter, title?: string): Promise<Milestone | undefined> {
  if (filter.milestone) {
    const found = (await forge.milestones("open")).find((open) => open.title === filter.milestone);
    if (!found) throw new Refusal(`tracker.milestone: no open milestone is called "${filter.milestone}".`);
    return found;
  }
  if (!title) return undefined;
  // A closed milestone keeps its title, so no second one can be made.
  const found = (await forge.milestones("all")).find((one) => one.title.toLowerCase() === title.toLowerCase());
  return found ?? forge.addMilestone(title);
}

export async function note(
  forge: Forge,
  filter: Filter,
  id: string,
  { key, text, close, reopen }: Note,
): Promise<void> {
  const row = await readRow(forge, filter, id);
  if (!isTrusted(row)) return;
  await forge.comment(row.number, key, text);
  if (reopen && !row.open) await forge.reopenIssue(row.number);
  if (!close) return;
  const from = originalOf(row);
  const original = from && (await readRow(forge, filter, from));
  if (original)
    await forge.comment(
      original.number,
      `rewritten-${id}`,
      `This was taken up as #${id}, which is now closed.\n\n${text}`,
    );
  await setLabel(forge, row, null);
  if (row.open) await forge.closeIssue(row.number);
}

/** Posts an issue's missing comments and sets its state label. Returns false if the issue was left alone. */
export async function writeBack(
  forge: Forge,
  filter: Filter,
  { issue, label, notes, landed }: WriteBack,
): Promise<boolean> {
  const row = await readRow(forge, filter, issue);
  if (!row || (!row.open && !landed)) return false;
  for (const { key, text } of notes) await forge.comment(row.number, key, text);
  await setLabel(forge, row, row.open ? label : null);
  return !filter.dry_run;
}

export function closeFinished(forge: Forge, filter: Filter, { kind, number }: Omit<Finished, "title">): Promise<void> {
  if (kind === "milestone") return forge.closeMilestone(number);
  return note(forge, filter, String(number), { key: "finished", text: "All its sub-issues are closed.", close: true });
}

/** Adds and removes single labels, since replacing the list would undo a person's change. */
async function setLabel(forge: Forge, row: ForgeIssue, label: string | null): Promise<void> {
  if (label && !hasLabel(row, label)) await forge.addLabel(row.number, label);
  for (const name of row.labels.filter((other) => isStateLabel(other) && other !== label))
    await forge.removeLabel(row.number, name);
}
