import type { Issue } from "../core/issue.ts";
import { linesOf } from "../core/issues/lines.ts";
import { referencesIn, saysNothing } from "../core/issues/references.ts";
import { oneSpaced, titleKey } from "../core/issues/titles.ts";
import { Refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import { splitFrontMatter } from "./front-matter.ts";

/** An issue that is `waiting` is not worked on, but is not finished either, so those that depend on it wait too. */
export type LocalIssue = { issue: Issue; waiting: boolean; problem?: string };

const statuses = {
  open: /^(|open|opened|reopened|new|todo|ready|inprogress)$/,
  waiting: /^(draft|backlog|blocked|onhold|paused|deferred)$/,
  closed:
    /^(closed|done|fixed|resolved|completed?|wontfix|wontdo|notplanned|cancell?ed|duplicate|invalid|rejected|obsolete)$/,
};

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
  const { title, status = head.closed ? "closed" : "", draft, milestone, labels, after, files } = head;
  const written = withoutNotes(rest);
  const word = wordOf(status);
  const closed = statuses.closed.test(word) || /^<!-- pipeline:closed /m.test(rest);
  const stray = closed || rest !== text ? undefined : strayStatus(written);
  const open = !closed && statuses.open.test(word) && !draft && !stray;
  const issue = {
    id,
    ...(title ? { title: oneSpaced(title), body: written.trim() } : titled(written)),
    open,
    labels: labels.map((label) => label.toLowerCase()),
    milestone: milestone || null,
    ...(head.model && { model: head.model }),
    after: idsIn(after, open),
    files: files.flatMap((entry) => entry.split(/;| (?=\*)|(?<=\.\w{1,8}|[*/]) /).flatMap((glob) => glob.trim() || [])),
  };
  const known = closed || statuses.open.test(word) || statuses.waiting.test(word);
  const unknown = known ? undefined : `its status "${status.slice(0, 60)}" is unknown; write open, draft or closed`;
  const misplaced =
    stray && `"${stray}" is not in its front matter; start the file with \`---\`, \`status: …\` and \`---\``;
  return { issue, waiting: !open && !closed, problem: unknown ?? misplaced };
}

const wordOf = (status: string): string => titleKey(status).replaceAll(" ", "") || status.trim();

/** A line above the first sentence that says the issue is not open. It may describe a bug instead, so a person decides. */
function strayStatus(text: string): string | undefined {
  for (const line of linesOf(text)) {
    const row = line.text.slice(0, 100);
    const [, key, value = ""] = /^[*_]{0,2}(\w[\w -]{0,40}?)[*_]{0,2} ?[:=](.+)/.exec(row) ?? [];
    if (line.code || (!key && !line.heading && row !== "+++")) break;
    const word = wordOf(value);
    if (/^(status|state)$/i.test(key ?? "") && (statuses.closed.test(word) || statuses.waiting.test(word))) return row;
    if (/^draft$/i.test(key ?? "") && word === "true") return row;
  }
  return undefined;
}

/** A heading further down is the title only if it is a top one. Others, such as "Blocked by", start sections. */
function titled(text: string): { title: string; body: string } {
  const lines = linesOf(text);
  const heading = lines.find((line, index) => line.heading === 1 || (line.heading > 0 && index === 0));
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
