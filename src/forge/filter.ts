// The one place where text from a forge is let in. What strangers write is dropped, and so is what others quote.
import type { IssueRow, RemarkRow, Written } from "./adapter.ts";
import type { Comment, Forge, ForgeIssue, ReviewRemark } from "./forge.ts";
import { markerKey, unmarked } from "./text.ts";

type IsAllowed = Forge["isAllowed"];

/** How a forge signs the copy that its "Reference in new issue" makes of a comment. */
const copiedFrom = /^[\s>]{0,8}_Originally posted by @([\w.[\]-]{1,100}) in /gm;

/** An issue, with its text only if an allowed user wrote that. Its quotes stay: they are often a program's output. */
export async function filterIssue(row: IssueRow, isAllowed: IsAllowed): Promise<Omit<ForgeIssue, "blockers">> {
  const body = row.body ?? "";
  const issue = {
    number: row.number,
    url: row.html_url,
    author: row.user?.login ?? null,
    open: row.state === "open",
    isPull: Boolean(row.pull_request),
    labels: (row.labels ?? []).map((label) => (typeof label === "string" ? label : label.name)),
    milestone: row.milestone?.title ?? null,
    children: row.sub_issues_summary,
  };
  const copied = [...body.matchAll(copiedFrom)].map(([, login = null]) => login);
  for (const author of [issue.author, ...copied]) if (!(await isAllowed(author))) return { ...issue, author };
  return { ...issue, text: { title: row.title, body: unmarked(body), key: markerKey(body) } };
}

export const filterComments = async (rows: Written[], isAllowed: IsAllowed): Promise<Comment[]> =>
  (await filterThread(rows, isAllowed)).map(({ comment }) => comment);

export const filterRemarks = async (rows: RemarkRow[], isAllowed: IsAllowed): Promise<ReviewRemark[]> =>
  (await filterThread(rows, isAllowed)).flatMap(({ row: { id, place }, comment: { author, text, key } }) =>
    key === undefined ? { id, author, place, text } : [],
  );

async function filterThread<Row extends Written>(
  rows: Row[],
  isAllowed: IsAllowed,
): Promise<{ row: Row; comment: Comment }[]> {
  const allowed = new Set<Row>();
  for (const row of rows) if (await isAllowed(row.user?.login)) allowed.add(row);
  const strangers = rows.flatMap((row) => (allowed.has(row) ? [] : linesIn(row.body ?? "")));
  const strangersLines = new Set(strangers.map((line) => line.trim()));
  return [...allowed].flatMap((row) => {
    const body = row.body ?? "";
    const comment = {
      author: row.user?.login ?? "",
      text: unquoted(unmarked(body), strangersLines),
      key: markerKey(body),
    };
    return comment.text || comment.key ? { row, comment } : [];
  });
}

const linesIn = (text: string): string[] => text.split(/\r\n?|\n/);

/**
 * A text without what it quotes. In a code block, `>` is no quote. Markdown lets a quote run on into the next line, but
 * people also answer there, so such a line goes only if it is one of `strangersLines`.
 */
export function unquoted(text: string, strangersLines = new Set<string>()): string {
  const lines = linesIn(text);
  const kept: string[] = [];
  // A fence that nothing closes must not shelter the quotes below it.
  const lastFence = lines.findLastIndex((line) => /^ {0,3}(```|~~~)/.test(line));
  let fence = "";
  let openTags = 0;
  let inQuote = false;
  for (const [at, line] of lines.entries()) {
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1] ?? "";
    if (fence) {
      if (mark.startsWith(fence) || at === lastFence) fence = "";
      kept.push(line);
      continue;
    }
    const isMarked = /^\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?>/.test(line);
    inQuote = isMarked || (inQuote && line.trim() !== "" && strangersLines.has(line.trim()));
    if (inQuote) continue;
    if (mark && openTags === 0 && at < lastFence && !line.slice(3 + mark.length).includes("`")) fence = mark;
    kept.push(outsideTags(line));
  }
  return kept.join("\n").trim();

  function outsideTags(line: string): string {
    let outside = "";
    for (const [index, part] of line.split(/(?<!`)(<\/?blockquote\b[^<>]{0,200}>)/i).entries()) {
      if (index % 2 === 1) openTags = Math.max(openTags + (part.startsWith("</") ? -1 : 1), 0);
      else if (openTags === 0) outside += part;
    }
    return outside;
  }
}
