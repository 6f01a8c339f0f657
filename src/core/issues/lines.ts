// Anyone may paste anything into an issue, so every pattern here takes linear time. Markdown libraries do not.

/** A line of an issue, without its comments. */
export type Line = {
  /** Its place in the text, from 0. */
  at: number;
  /** Without indentation and the marks of a quote, list, checkbox or heading. */
  text: string;
  indent: number;
  /** A heading's depth, else 0. */
  heading: number;
  underlined: boolean;
  listed: boolean;
  ticked: boolean;
  /** It is inside a code fence. */
  code: boolean;
  afterBlank: boolean;
};

const marks = /^([\s>]*)((?:[-*+•]|\d{1,9}[.)])(?:\s+|$)|-(?=#\d))?(?:\[([ xX])\](?:\s+|$))?(#{1,6}(?:\s+|$))?/;

/** The lines that say something. GitHub's forms write `_No response_` in a field that was left empty. */
export function linesOf(body: string): Line[] {
  const lines: Line[] = [];
  let fence = "";
  let fenceIsQuoted = false;
  // GitHub wraps a task list in a fence of its own, which holds no code.
  let inTaskList = false;
  let inComment = false;
  let afterBlank = true;
  for (const [at, row] of body.split(/\r\n?|\n/).entries()) {
    if (row === "") {
      afterBlank = true;
      continue;
    }
    const shown = fence ? row : withoutComments(row);
    const [prefix = "", space = "", bullet, box = " ", hashes = ""] = marks.exec(shown) ?? [];
    const text = shown.slice(prefix.length).trim().replaceAll("\u00a0", " ");
    const run = /^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/.exec(text)?.[0];
    const last = lines.at(-1);
    // A diff or a quote inside a fence may show another fence.
    const closes = run === text && run.startsWith(fence) && !bullet && space.includes(">") === fenceIsQuoted;
    if (run && (!fence || closes)) {
      fenceIsQuoted = space.includes(">");
      fence = fence ? "" : run;
      inTaskList = text.endsWith("[tasklist]");
    } else if (!fence && /^(=+|-{2,})$/.test(text)) {
      if (last?.at === at - 1 && last.afterBlank && !last.listed && !last.heading)
        Object.assign(last, { heading: text.startsWith("=") ? 1 : 2, underlined: true });
    } else if (text && !/^_No response_$/.test(text)) {
      const code = fence !== "" && !inTaskList;
      const heading = code ? 0 : hashes.trim().length;
      const said = heading ? text.replace(/\s#+$/, "") : text;
      const [listed, ticked] = [Boolean(bullet), box !== " "];
      lines.push({
        at,
        text: said,
        indent: space.length,
        heading,
        underlined: false,
        listed,
        ticked,
        code,
        afterBlank,
      });
    }
    afterBlank = !text;
  }
  return lines;

  /** A comment may run over several lines only if it starts one. */
  function withoutComments(row: string): string {
    if (!inComment && !row.includes("<!--")) return row;
    const whole = inComment ? `<!--${row}` : row;
    const start = whole.search(/\S/);
    return whole.replaceAll(/`[^`]*`|<!--[^]*?(-->|$)/g, (found, end: string | undefined, index: number) => {
      if (end === undefined || (!end && index !== start)) return found;
      inComment = !end;
      return "";
    });
  }
}

/** What an issue gives under a label: the rest of the label's line or, if that is empty, the lines below it. */
export function fieldsOf(lines: Line[], label: string): Line[][] {
  const alone = String.raw`(?: (?:these|the following)(?: issues)?| issue(?:s|\(s\))?| (?:&|and|/) (?:${label})| \([^()]{0,40}\))?(?:[*_:?]|\s?\p{Extended_Pictographic}\uFE0F?){0,5}$`;
  const reference = String.raw`[*_\x60\\[]{0,2}(?:#|https?:|(?:issues?|PRs?|pull request) #?\d|[\w./-]{1,140}#\d|\d[\d, ]{0,80}\.?$)`;
  const inline = String.raw`[*_]{0,2}(?: ?[:：](?:[*_]{1,2}(?![*/.]))?| [-–—] |(?: {0,40}\|)?\s+(?=${reference}))`;
  const start = String.raw`(?:\d{1,2}[.)] )?[^\p{L}\p{N}\x60~"]{0,8}`;
  const labelled = new RegExp(`^${start}(?:${label})(?:${alone}|${inline})`, "iu");
  // `labelled` takes about 10 ms to compile on first use, so it is tried only on lines that have the label's words.
  const words = new RegExp(label, "iu");
  const fields: Line[][] = [];
  let open: { label: Line; values: Line[]; hasInline: boolean } | undefined;
  for (const line of lines) {
    const found = line.code || !words.test(line.text) ? null : labelled.exec(line.text);
    if (found) {
      const text = line.text.slice(found[0].length).trim();
      const values = text ? [{ ...line, text }] : [];
      fields.push(values);
      open = { label: line, values, hasInline: text !== "" };
    } else if (open && (!open.hasInline || carriesOn(line)) && belongs(line, open.label, open.values.length === 0))
      open.values.push(line);
    else open = undefined;
  }
  return fields;
}

/** Whether a line adds issues to a list that began on the line before. */
const carriesOn = ({ text, listed, afterBlank }: Line): boolean =>
  !afterBlank && /^#\d/.test(text) && (listed || /^(?:[\s\d#,;.]|and)+$/.test(text.slice(0, 300)));

/** A field ends at a heading, at another label, or at a paragraph that follows its list. */
function belongs(line: Line, label: Line, isFirst: boolean): boolean {
  if (line.heading)
    return label.heading > 0 && line.heading > label.heading && /^(hard|required|issues)\b/i.test(line.text);
  if (label.listed && !label.heading) return line.indent > label.indent;
  if (line.listed) return true;
  if (isFirst && label.heading) return true;
  if (/^[*_]{0,2}\p{L}[\p{L} ]{0,30}[*_]{0,2}:(?!\/)/u.test(line.text)) return false;
  return !line.afterBlank || /^(#\d|https?:\S+$|\S+\/\S+$)/.test(line.text.slice(0, 300));
}
