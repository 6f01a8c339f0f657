import type { Issue } from "../core/issue.ts";
import { isBareLabel } from "../core/issues/issue-lines.ts";
import { linesOf } from "../core/issues/lines.ts";
import { referencesIn, saysNothing } from "../core/issues/references.ts";
import { oneSpaced } from "../core/issues/titles.ts";
import { Refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { meaningOf, strayStatus } from "./status.ts";

/** An issue that is `waiting` is not worked on, but is not finished either, so those that depend on it wait too. */
export type LocalIssue = { issue: Issue; waiting: boolean; problem?: string };

export const noteMarker = (key: string, close: boolean): string =>
  `<!-- pipeline:${close ? "closed" : "note"} ${key} -->`;

export const noteEnd = "<!-- pipeline:end -->";

/** An issue's file without what closes it: our notes' markers, and a status in its front matter. */
export const reopened = (text: string): string =>
  text
    .replaceAll(/^<!-- pipeline:closed /gm, "<!-- pipeline:note ")
    .replace(/^\s*---[^]*?\n---/, (head) =>
      head.replace(/^( *(?:status|state) *:).*/im, "$1 open").replace(/^( *closed *:).*/im, "$1 false"),
    );

/** What a person wrote. A note of version 0.1.0 has no end marker, so it runs to the next note or the end of the file. */
function withoutNotes(text: string): string {
  const [first = "", ...notes] = text.split(/^<!-- pipeline:(?:closed|note) /m);
  const parts = [first, ...notes.map((note) => note.split(noteEnd).slice(1).join(""))];
  const written = parts.map((part) => part.replaceAll(noteEnd, "").trimEnd()).filter(Boolean);
  return written.map((part, index) => (index === 0 ? part : part.replace(/^\n+/, ""))).join("\n\n");
}

/** Reads a local issue. The pipeline's own notes, which lie between its markers, are no part of the body. */
export function parseIssue(id: string, text: string): LocalIssue {
  const [head, rest] = splitFrontMatter(text);
  const { title, status = "", draft, milestone, labels, after, needs, files } = head;
  const written = withoutNotes(rest);
  const meaning = meaningOf(status);
  const closed = meaning === "closed" || head.closed || /^<!-- pipeline:closed /m.test(rest);
  const stray = closed || draft || status ? undefined : strayStatus(text.slice(0, text.length - rest.length), written);
  const open = !closed && meaning === "open" && !draft && !stray;
  const issue = {
    id,
    ...(title ? { title: oneSpaced(title), body: written.trim() } : titled(written)),
    open,
    labels: labels.map((label) => label.toLowerCase()),
    milestone: milestone || null,
    ...(head.model && { model: head.model }),
    after: [...idsIn(after, open), ...idsIn(needs, false)],
    files: files.flatMap((entry) => entry.split(/;| (?=\*)|(?<=\.\w{1,8}|[*/]) /).flatMap((glob) => glob.trim() || [])),
  };
  const unknown =
    closed || meaning ? undefined : `its status "${status.slice(0, 60)}" is unknown; write open, draft or closed`;
  const misplaced =
    stray &&
    `"${stray}" may mean that it is not open; write \`status: open\` or \`status: closed\` in its front matter`;
  return { issue, waiting: !open && !closed, problem: unknown ?? misplaced };
}

/** A heading further down is the title only if it is a top one. Others, such as "Blocked by", start sections. */
function titled(text: string): { title: string; body: string } {
  const lines = linesOf(text);
  const first = lines.find((line, index) => line.heading === 1 || (line.heading > 0 && index === 0));
  const heading = first && isBareLabel(first) ? undefined : first;
  const title = heading?.text ?? lines[0]?.text.slice(0, limits.title).toWellFormed();
  if (!title) throw new Refusal("it is empty; give it a title as a heading");
  const rows = text.split("\n");
  // A form's text starts with the heading of its first field, which has to stay.
  if (heading && heading.heading < 3) rows.splice(heading.at, heading.underlined ? 2 : 1);
  return { title: oneSpaced(title), body: rows.join("\n").trim() };
}

function idsIn(entries: string[], mustBeClear: boolean): string[] {
  if (saysNothing(entries[0] ?? "")) return [];
  return entries.flatMap((entry) => {
    const found = referencesIn(entry);
    if (found.length === 0 && mustBeClear)
      throw new Refusal(`in its front matter, after: "${entry.slice(0, 60)}" is not an issue's number, such as 12`);
    return found.flatMap(({ id, repo }) => (repo ? [] : id));
  });
}
