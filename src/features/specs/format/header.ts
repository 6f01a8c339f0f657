import { bare, fieldReader, isNothing, type Line, trimmed, unreadLine } from "./lines.ts";

export type Header = { title: string; status: "draft" | "approved"; milestone: string | null; manual: string | null };

const KNOWN = /^\W*(draft|approved)/i;
const readFields = fieldReader("title|status|milestone|manual(?: page)?");

/** Reads the title and the labelled lines. Above the first section, a label may stand in the middle of a line. */
export function readHeader(lines: Line[], unread: string[]): { header: Header; statusLines: number[] } {
  const title = lines.find((line) => line.heading === 1) ?? lines.find((line) => line.heading);
  const top = lines.find((line) => line.heading && line !== title)?.at ?? Infinity;
  const found = lines.flatMap((line, index) => {
    if (line.code) return [];
    const next = lines[index + 1];
    if (next && !next.heading && /^status:?$/i.test(bare(line.text)) && KNOWN.test(next.text))
      return [{ label: "status", value: next.text, line: next }];
    const { before, fields } = readFields(line.text);
    if (line.at >= top && bare(before)) return [];
    // In the title or further down, "Status: 404" is about something else.
    return fields
      .filter(({ label, value }) => (line.at <= top && line !== title) || label !== "status" || KNOWN.test(value))
      .map((field) => ({ ...field, line }));
  });

  function one(label: string, read: (value: string) => string): string | null {
    const all = found.filter((field) => field.label.startsWith(label) && !isNothing(field.value));
    const other = all.find(({ value }) => read(value) !== read(all[0]?.value ?? ""));
    if (other) unread.push(unreadLine(other.line, `gives a second ${label}; keep one`));
    return all[0] && !(other && label === "status") ? read(all[0].value) : null;
  }

  const status = one("status", statusIn);
  const statuses = found.filter(({ label }) => label === "status");
  if (status && statuses[0] && status !== "draft" && status !== "approved")
    unread.push(unreadLine(statuses[0].line, "has an unknown status; write draft or approved"));
  const pages = found.find(
    ({ label, value }) => label.startsWith("manual") && /\.\w+[`)]?(?:[,;]| and) \S+\.\w/.test(value),
  );
  if (pages) unread.push(unreadLine(pages.line, "names more than one page; name one, or their folder"));
  const given = found.find(({ label, line }) => label === "title" && line.at < (title?.at ?? Infinity));
  return {
    header: {
      title: given ? bare(given.value) : (title?.text ?? ""),
      status: status === "approved" ? "approved" : "draft",
      milestone: one("milestone", (value) => bare(trimmed(value.replace(/[.,;·|] \w+: .*/, ""), ". "))),
      manual: one("manual", pathIn),
    },
    statusLines: statuses.map(({ line }) => line.at),
  };
}

/** The first word, unless what follows it leaves the status in doubt. */
function statusIn(value: string): string {
  const said = value.toLowerCase();
  const doubtful = /draft\W+approved|approved(\?|\W+(draft|once|if|when|after|pending|unless)\b)/.test(said);
  return (!doubtful && /\p{L}+/u.exec(said)?.[0]) || said;
}

/** Takes the path out of a link or backticks, and drops its anchor. */
function pathIn(value: string): string {
  const [, linked, quoted] = /\]\(<?([^()<>]+)>?\)|`([^`]+)`/.exec(value) ?? [];
  const path = linked?.replaceAll("%20", " ") ?? quoted ?? value.replace(/\.$/, "").replace(/ \([^()]*\)$/, "");
  return trimmed(path.replace(/#.*/, ""), "*\"'<> ").replaceAll("\\", "/");
}
