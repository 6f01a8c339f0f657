import { Lexer, type Token, Tokenizer, type Tokens } from "marked";
import { oneSpaced } from "../../../core/issues/titles.ts";

export type Line = {
  /** Its place in the file, from 0. */
  at: number;
  /** Without indentation and the marks of a quote, list or heading. */
  text: string;
  indent: number;
  /** A heading's depth, else 0. */
  heading: number;
  /** `-`, `2.` and the like, else empty. */
  bullet: string;
  code: boolean;
  afterBlank: boolean;
};

const MARKS =
  /^([\s>]*)(?:([-*+•◦▪‣–—]|\d{1,9}[.)])(?:\s+|(?<=^-)(?=[A-Z`]))(?:\[[ xX]\]\s+)?)?(#{1,6}(?:\s+|(?=\p{L}{2})))?/u;
const FRONT_MATTER = /^\s*---[ \t]*\n\w+:[^]*?\n---[ \t]*(?=\n|$)/;

/**
 * The lines that say something. The lexer finds headings, code and comments. Nesting is left to indentation, since
 * people indent less than Markdown asks for.
 */
export function linesOf(source: string): Line[] {
  const text = source.replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");
  const blocks = blocksIn(text);

  const lines: Line[] = [];
  let afterBlank = false;
  let inComment = false;
  for (const [at, row] of text.split("\n").entries()) {
    const block = blocks.get(at);
    const code = block?.type === "code";
    const shown = code ? row : withoutComments(row);
    const [marks = "", space = "", bullet = "", hashes = ""] = MARKS.exec(shown) ?? [];
    const rest = shown.slice(marks.length).trim();
    const indent = space.replaceAll("\t", "    ").length;
    if (code) lines.push({ at, text: row.trim(), indent, heading: 0, bullet: "", code, afterBlank });
    else if (/[^-=*_ ]/.test(rest)) {
      const heading = hashes.trim().length || (block?.type === "heading" && !bullet ? Number(block.depth) : 0);
      const said = hashes ? rest.replace(/\s#+$/, "") : rest;
      lines.push({ at, text: oneSpaced(said), indent, heading, bullet, code, afterBlank });
    }
    afterBlank = !row.trim();
  }
  if (inComment) throw new Error("a comment has no end; close it with `-->`");
  return lines;

  function withoutComments(row: string): string {
    return (inComment ? `<!--${row}` : row).replaceAll(/`[^`]*`|<!--[^]*?(-->|$)/g, (found, end) => {
      if (end === undefined) return found;
      inComment = !end;
      return "";
    });
  }
}

/** The code block or underlined heading that each line belongs to, if any. */
function blocksIn(text: string): Map<number, Token> {
  const flat = text
    .replace(FRONT_MATTER, (head) => head.replaceAll(/[^\n]/g, ""))
    .replaceAll(/^[ \t>]*(?:[-*+] (?=```|~~~))?/gm, "");
  const blocks = new Map<number, Token>();
  let at = 0;
  for (const token of new Lexer({ gfm: false, tokenizer: new Blocks() }).blockTokens(flat, [])) {
    const raw = token.raw.trimEnd();
    const height = raw.split("\n").length;
    if (token.type === "code" && !/\n(```|~~~)[`~]*$/.test(raw))
      throw new Error(`line ${at + 1}: its code block has no end; close it`);
    if (token.type === "code") for (let row = 0; row < height; row++) blocks.set(at + row, token);
    if (token.type === "heading" && height === 2) blocks.set(at, token);
    at += token.raw.split("\n").length - 1;
  }
  return blocks;
}

/** `[OK]: yes` is no link. The lexer's own search for a list's end, or for an underline, takes quadratic time. */
class Blocks extends Tokenizer {
  override def = (): undefined => undefined;
  override list = (): undefined => undefined;
  override lheading(source: string): Tokens.Heading | undefined {
    return super.lheading(/^.*\n.*/.exec(source)?.[0] ?? source);
  }
}

/** Without the emphasis, quotes and backticks around it. */
export const bare = (text: string): string => trimmed(text, "*_`\"'“” ");

export function trimmed(text: string, characters: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && characters.includes(text.charAt(start))) start++;
  while (end > start && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export const unreadLine = (line: Line, fix: string): string =>
  `line ${line.at + 1} ("${line.text.slice(0, 60)}") ${fix}`;

export type Field = { label: string; value: string };

/** Makes a reader of `Label: value`, several to a line. At a line's start, a dash or a table's bar does for the colon. */
export function fieldReader(labels: string): (text: string) => { before: string; fields: Field[] } {
  const label = `[*_\`]{0,3}(${labels})[*_\`]{0,3}`;
  const pattern = new RegExp(
    `^(?:\\| ?)?${label} ?(?:[|=–—]|-+ |(?<=status )(?=draft|approved))|(?<![^\\s(|;,·])${label} ?[:：](?:[*_\`]{1,3}(?= |$))?`,
    "gi",
  );
  return (text) => {
    const found = [...text.matchAll(pattern)];
    const fields = found.map((match, index) => ({
      label: String(match[1] ?? match[2]).toLowerCase(),
      value: trimmed(text.slice(match.index + match[0].length, found[index + 1]?.index), " |·•;,–—"),
    }));
    return { before: text.slice(0, found[0]?.index), fields };
  };
}

export const isNothing = (value: string): boolean =>
  /^(|none|nothing|no|n\/a|tbd|todo|null|[-–—?~])\.?$/i.test(bare(value));
