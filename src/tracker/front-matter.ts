import { parse } from "yaml";
import * as z from "zod";
import { messageOf, Refusal } from "../errors.ts";

/** `a, b` and `[a, b]` both make a list. */
const list = z
  .union([z.array(z.string()), z.string().transform(entriesOf)], { error: "expected a list" })
  .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean))
  .default([]);

const text = z.string({ error: "expected one value" }).optional();
/** Anything but a no is a yes, such as the date in `closed: 2025-01-31`. */
const flag = text.transform((value = "") => !/^(|false|no|n|off|0)$/i.test(value));
const schema = z.object({
  title: text,
  status: text,
  draft: flag,
  closed: flag,
  milestone: text,
  model: text,
  labels: list,
  after: list,
  /** As `after`, but it may also list things that are no issues. */
  needs: list,
  files: list,
});
export type FrontMatter = z.output<typeof schema>;

/** The YAML library takes quadratic time over some texts. */
const longest = 16_000;

/** The front matter of a file, and the rest of it. */
export function splitFrontMatter(file: string): [FrontMatter, string] {
  const opening = /^[\s\u200b]*---(?:ya?ml)?[^\S\n]*\n/.exec(file)?.[0];
  const rest = file.slice(opening?.length);
  const closing = opening ? /^---[^\S\n]*$/m.exec(rest) : null;
  if (closing) return [read(rest.slice(0, closing.index)), rest.slice(closing.index + closing[0].length)];
  if (opening && /^[ \t]*\w+:/.test(rest)) throw new Refusal("its front matter has no closing `---` line");
  return [read(""), file];
}

function read(head: string): FrontMatter {
  const margin = /^[ \t]{0,16}(?=\S)/m.exec(head)?.[0] ?? "";
  const entries = head
    .replaceAll(new RegExp(`^${margin}`, "gm"), "")
    .split(/^(?=\w[\w -]{0,40}:)/m)
    .map(asYaml);
  const twice = Object.keys(schema.shape).find(
    (key) => entries.filter((entry) => entry.startsWith(`${key}:`)).length > 1,
  );
  if (twice) throw new Refusal(`its front matter gives \`${twice}\` twice, perhaps under another name; keep one`);
  const yaml = entries.join("");
  if (yaml.length > longest) throw new Refusal(`its front matter is longer than ${longest} characters`);
  let data: unknown;
  try {
    // Every value is read as text, so that milestone 1.10 is not 1.1.
    data = (yaml && parse(yaml, { schema: "failsafe", prettyErrors: false, logLevel: "error" })) || {};
  } catch (error) {
    throw new Refusal(`its front matter is not YAML: ${messageOf(error).split("\n", 1)[0]}`);
  }
  if (typeof data !== "object" || Array.isArray(data))
    throw new Refusal("its front matter should be lines of `key: value`");
  const result = schema.safeParse(
    Object.fromEntries(Object.entries(data as object).map(([key, value]) => [keyFor(key), value])),
    { jitless: true },
  );
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new Refusal(`in its front matter, ${problems.join("; ")}`);
}

const keyFor = (typed: string): string =>
  typed
    .trim()
    .toLowerCase()
    .replace(/^(depends([ _-]?on)?|dependencies|blocked[ _-]?by)$/, "after")
    .replace(/^(requires|deps|prerequisites|blockers)$/, "needs")
    .replace(/^state$/, "status");

/** One key with its lines, as YAML that means what its writer did. Other tools' keys are left out, valid or not. */
function asYaml(entry: string): string {
  const [, typed, first = "", below = ""] = /^(\w[\w -]{0,40}):(.*)([^]*)/.exec(entry) ?? [];
  if (!typed) return entry;
  const key = keyFor(typed);
  if (!Object.hasOwn(schema.shape, key)) return "";
  const value = first.trim();
  if (key !== "title" && /^(null|~)$/i.test(value)) return "";
  const rows = `${value}${below}`.split("\n").map(withoutComment).filter(Boolean);
  if (/^(labels|after|needs|files)$/.test(key) && below.trim()) {
    const joined = rows.join(" ");
    if (joined.startsWith("[") && joined.endsWith("]")) return `${key}: ${JSON.stringify(joined)}\n`;
    if (!value && !rows.some((row) => /^[-*] |^\[|:( |$)/.test(row)))
      return `${key}: ${JSON.stringify(rows.join(","))}\n`;
  }
  if (/^(#(?!\d)|$)/.test(value))
    return `${key}:${below.replaceAll(/^[ \t]*[-*] +(\S.*)/gm, (_, item: string) => `  - ${quoted(item)}`)}`;
  if (/\n[ \t]+[^\s#]/.test(below) || /^\[[^\]]*$/.test(value)) return `${key}: ${value}${below}`;
  return `${key}: ${key === "title" && !isQuoted(value) ? JSON.stringify(value) : quoted(value)}${below}`;
}

const isQuoted = (value: string): boolean => /^("([^"\\]|\\.)*"|'([^']|'')*')(\s+#.*)?\s*$/.test(value);

/** YAML would see an alias in `*.js`, a comment in `#3`, and a table in `Stage 2: tax`. */
const quoted = (value: string): string => (isQuoted(value) ? value : JSON.stringify(withoutComment(value)));

const withoutComment = (row: string): string => row.replace(/(^|\s)#(?!\d).*/, "").trim();

function entriesOf(value: string): string[] {
  const entries =
    value.replace(/^\[(.*)\]$/, "$1").match(/\s*"[^"]*"\s*(?=,|$)|\s*'[^']*'\s*(?=,|$)|(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return entries.map((entry) => entry.trim().replace(/^(["'`])(.*)\1$/, "$2"));
}
