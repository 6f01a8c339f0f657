import { type Line, linesOf } from "../core/issues/lines.ts";
import { titleKey } from "../core/issues/titles.ts";

const statuses = {
  open: /^(|open|opened|reopened|new|todo|ready|inprogress)$/,
  waiting: /^(draft|backlog|blocked|onhold|paused|deferred)$/,
  closed:
    /^(closed|done|fixed|resolved|completed?|wontfix|wontdo|notplanned|cancell?ed|duplicate|invalid|rejected|obsolete|superseded)$/,
};

/** What a status means for its issue, if it is a known one. */
export function meaningOf(status: string): keyof typeof statuses | undefined {
  const word = titleKey(status).replaceAll(" ", "") || status.trim();
  return (["open", "waiting", "closed"] as const).find((meaning) => statuses[meaning].test(word));
}

/**
 * A line that says an issue is not open, in a form or a place that does not count: in its front matter, or above its
 * first sentence. It may describe a bug instead, so a person decides.
 */
export function strayStatus(frontMatter: string, body: string): string | undefined {
  const rows = [
    ...frontMatter.split("\n").filter((row) => !/^\s\s/.test(row)),
    ...topRows(linesOf(body), /^title:/im.test(frontMatter)),
  ];
  return rows.map((row) => row.trim().slice(0, 100)).find(saysNotOpen);
}

const pair = /^[^\p{L}]{0,4}(\w[\w -]{0,40}?)[*_"']{0,2} {0,20}[:=|](.+)/u;

function topRows(lines: Line[], hasTitle: boolean): string[] {
  const rows: string[] = [];
  for (const [index, { text, heading, underlined }] of lines.entries()) {
    const row = text.slice(0, 100);
    if (heading && /^stat(us|e)$/i.test(row)) return [...rows, `${row}: ${lines[index + 1]?.text}`];
    const isTitle = (index === 0 && !hasTitle) || heading === 1 || underlined;
    if (!isTitle && !pair.test(row) && !/^[+|: -]+$/.test(row)) break;
    const [, tag] = isTitle ? (/^\[(draft|won'?t ?fix)\]/i.exec(row) ?? []) : [];
    if (tag) rows.push(`Status: ${tag}`);
    else if (!heading || underlined) rows.push(row);
  }
  return rows;
}

function saysNotOpen(row: string): boolean {
  const [, key = "", value = ""] = pair.exec(row.toLowerCase()) ?? [];
  if (/^(status|state|resolution)$/.test(key))
    return /closed|waiting/.test(meaningOf(value.split(/[(,;|]| (?:of|by|in) /)[0] as string) ?? "");
  if (key === "labels") return /(^|[\s,["'])(wontfix|duplicate)($|[,\]"'])/.test(value);
  if (key === "open") return /^\W*(false|no)\W*$/.test(value);
  return (
    /^(draft|done|completed|archived|resolved|closed_at)$/.test(key) && /^\W*(true|yes|\d{4}-\d\d-\d\d)\W*$/.test(value)
  );
}
