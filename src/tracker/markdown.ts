import { Lexer } from "marked";
import { parse } from "yaml";
import * as z from "zod";
import type { Issue } from "../core/issue.ts";
import { oneSpaced } from "../core/issues/titles.ts";
import { messageOf, Refusal } from "../errors.ts";

/** `a, b` and `[a, b]` both make a list. */
const list = z
  .union([z.array(z.string()), z.string().transform((text) => text.split(/,(?![^{]*\})/))], {
    error: "expected a list",
  })
  .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean))
  .default([]);

const frontMatter = z.object({
  title: z.string().optional(),
  status: z.string().optional(),
  milestone: z.string().optional(),
  labels: list,
  after: list,
  files: list,
});

export const noteMarker = (key: string, close: boolean): string =>
  `<!-- pipeline:${close ? "closed" : "note"} ${key} -->`;

/** Reads a local issue. The pipeline's own notes, which follow its markers, are no part of the body. */
export function parseIssue(id: string, text: string): Issue {
  const [, head = "", rest = text] = text.match(/^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)([^]*)/) ?? [];
  if (rest === text && /^\s*---[ \t]*\n\w+:/.test(text))
    throw new Refusal("its front matter has no closing `---` line");
  const { title, status, milestone, labels, after, files } = parseFrontMatter(head);
  const beforeNotes = rest.split(/^<!-- pipeline:(?:closed|note) /m, 1)[0] as string;
  // Where # is typed with the Option key, the space after it often comes out as a no-break one.
  const written = beforeNotes.replace(/^(\s*#+)\u00a0/, "$1 ");
  const heading = title ? undefined : Lexer.lex(written).find((token) => token.type === "heading");
  const found = title || (heading && "text" in heading && String(heading.text)) || written.trim().split("\n", 1)[0];
  if (!found) throw new Refusal("it is empty; give it a title as a heading");
  return {
    id,
    title: oneSpaced(found),
    body: (heading ? written.replace(heading.raw, "") : written).trim(),
    open: !/^(closed|done)$/i.test(status ?? "") && !/^<!-- pipeline:closed /m.test(rest),
    labels: labels.map((label) => label.toLowerCase()),
    milestone: milestone || null,
    after: after.flatMap((ids) => ids.split(/\s+/)).map(plainId),
    files,
  };
}

/** `#007` and `7` are one issue. */
export const plainId = (id: string): string => id.replace(/^#?0*(?=\d)/, "");

function parseFrontMatter(head: string): z.output<typeof frontMatter> {
  let data: unknown;
  try {
    // Every value is read as text, so that milestone 1.10 is not 1.1.
    data = parse(forgivingYaml(head), { schema: "failsafe" }) ?? {};
  } catch (error) {
    throw new Refusal(`its front matter is not YAML: ${messageOf(error).split("\n", 1)[0]}`);
  }
  if (typeof data !== "object") throw new Refusal("its front matter should be lines of `key: value`");
  const result = frontMatter.safeParse(
    Object.fromEntries(Object.entries(data as object).map(([key, value]) => [key.toLowerCase(), value])),
  );
  if (result.success) return result.data;
  throw new Refusal(
    `in its front matter, ${result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("; ")}`,
  );
}

/** YAML would see a comment in `after: #3` and `title: Undo #3`, and a table in `title: Cart: add tax`. */
const forgivingYaml = (head: string): string =>
  head
    .replaceAll(/(?<=^(?:after:.*|\s*- ))#(?=\d)/gim, "")
    .replace(/(?<=^title:[ \t]+)[^\s"'|>].*$(?!\n[ \t]+\S)/im, (title) => JSON.stringify(title));
