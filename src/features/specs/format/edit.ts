import { layoutOf } from "./parse.ts";
import { ISSUE } from "./steps.ts";

/** Writes ` (#12)` on the line of each step that `issues` names, and changes nothing else. */
export function withIssues(text: string, issues: Record<string, string>): string {
  const { spec, stepLines } = layoutOf(text);
  const rows = rowsOf(text);
  for (const [index, step] of spec.steps.entries()) {
    const issue = issues[step.id];
    if (!issue || issue === step.issue) continue;
    edit(rows, stepLines[index] as number, (row) => {
      const words = row
        .replace(/<!--[^<]*$/, "")
        .trimEnd()
        .replace(/\s#+$/, "")
        .trimEnd();
      const numbered = step.issue ? words.replace(ISSUE, () => `(#${issue})`) : `${words} (#${issue})`;
      return numbered + row.slice(words.length);
    });
  }
  return rows.join("");
}

/** Sets the status to approved, adding the line if there is none. */
export function approved(text: string): string {
  const { spec, lines, statusLines } = layoutOf(text);
  if (spec.status === "approved") return text;
  const rows = rowsOf(text);
  for (const at of statusLines) edit(rows, at, withApproval);
  if (statusLines.length) return rows.join("");
  const end = lineEndOf(text);
  const title = lines.find((line) => line.heading);
  if (!title) return text.replace(/^\uFEFF?(?:---\s*\n)?/, `$&Status: approved${end}`);
  const underlined = /^(=+|-+)$/.test(rows[title.at + 1]?.trim() ?? "");
  edit(rows, title.at + Number(underlined), (row) => `${row}${end}${end}Status: approved`);
  return rows.join("");
}

/** Puts a build order in the place of the spec's own, or else at the end. `markdown` may bring the heading or not. */
export function withBuildOrder(text: string, markdown: string): string {
  const end = lineEndOf(text);
  const headed = layoutOf(markdown).order.length ? markdown.trim() : `## Build order\n\n${markdown.trim()}`;
  const section = `${headed}\n`.replaceAll(/\r?\n/g, end);
  const { lines, order } = layoutOf(text);
  const [heading] = order;
  if (!heading) return `${text.trimEnd()}${end}${end}${section}`;
  const inside = new Set(order);
  const next = lines.find((line) => line.at > heading.at && !inside.has(line));
  const rows = rowsOf(text);
  return [...rows.slice(0, heading.at), section, ...(next ? [end, ...rows.slice(next.at)] : [])].join("");
}

function withApproval(row: string): string {
  const labelled =
    /(\bstatus[*_`]*\s*[-:：|=–—]+[*_`"'\s]*)(?:(?:not|in|under|needs|to be) )?(?:(?!milestone|manual)\p{L}+)?/iu;
  if (!labelled.test(row)) return row.replace(/draft/i, "approved");
  return row.replace(labelled, (all, label: string) =>
    all === label && !/\s$/.test(label) ? `${label} approved` : `${label}approved`,
  );
}

/** Each row keeps its own line ending. */
const rowsOf = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);

const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

function edit(rows: string[], at: number, change: (row: string) => string): void {
  rows[at] = (rows[at] ?? "").replace(/^[^\r\n]*/, change);
}
