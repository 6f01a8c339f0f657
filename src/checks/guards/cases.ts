import { posix } from "node:path";
import { javascript, type Language, languageOf, python, rust, shell } from "./languages.ts";

/** One test or, with `whole`, the rest of a test file, named after the file. `words` are the tokens of its code. */
export type Case = {
  path: string;
  name: string;
  whole: boolean;
  words: string[];
  assertions: string[];
  /** How many things, in it or around it, skip it or end it early. */
  skips: number;
};

/** Source without its comments, and the same with its strings blanked too. Offsets are the same in both. */
type Code = { text: string; bare: string };

const blank = (text: string): string => text.replaceAll(/[^\n]/g, " ");
export const count = (text: string, pattern?: RegExp): number => (pattern && text.match(pattern)?.length) ?? 0;
const topLevelLine = /^[^\s)"'].*/gm;
/** An assertion that cannot fail. */
const vacuous =
  /^(expect|assert\w*( ok| equal| strictEqual)?|test)?( ?\b(true|True|\d+|to[A-Z]\w*)\b| [=!]+)+$|^expect (\w+) to\w+ \5$/;

export function codeOf(source: string, { commentOrString }: Language): Code {
  return {
    text: source.replaceAll(commentOrString, (found, comment) => (comment ? blank(found) : found)),
    bare: source.replaceAll(commentOrString, (found, comment) =>
      comment ? blank(found) : found[0] + blank(found.slice(1, -1)) + found.slice(-1),
    ),
  };
}

/** The tests in a file. This reads by pattern, not by grammar, so that it needs none of the project's tools. */
export function casesIn(path: string, source: string): Case[] {
  const language = languageOf(path);
  if (!language) return [];
  const code = codeOf(source, language);
  const cases = new Map<string, Case>();
  const rest = { text: "", bare: "" };
  const classOf = classFinder(code.bare);
  let at = 0;
  const keep = (to: number): void => {
    rest.text += code.text.slice(at, to);
    rest.bare += code.bare.slice(at, to);
  };
  for (const found of language.test ? code.bare.matchAll(language.test) : []) {
    if (found.index < at) continue;
    const opened = found.index + found[0].length;
    const [start, end] =
      language === python ? indented(code.bare, found.index) : [found.index, closing(code.bare, opened)];
    const owner = language === python ? classOf(found.index) : "";
    if (owner === undefined) continue;
    keep(start);
    at = end;
    const own = { text: code.text.slice(start, end), bare: code.bare.slice(start, end) };
    const title = /["'`]\s*["'`]/.exec(own.bare);
    const name = found[1] ?? (title ? own.text.slice(title.index + 1, title.index + title[0].length - 1) : "");
    const words = wordsOf(own.text.replace(name, ""));
    const skips = count(own.bare, language.skip) + earlyReturns(own.bare, language);
    // In Python a second test of the same name replaces the first.
    const key = language === python ? `${owner}.${name}` : String(start);
    cases.set(key, { path, name, whole: false, words, assertions: assertionsIn(own, language), skips });
  }
  keep(source.length);
  const around = skipsAround(rest, language);
  const tests = [...cases.values()].map((test) => ({ ...test, skips: test.skips + around }));
  if (language === rust && !/(^|\/)tests\//.test(path)) return tests;
  const assertions = assertionsIn(rest, language);
  return [
    ...tests,
    { path, name: posix.basename(path), whole: true, words: wordsOf(rest.text), assertions, skips: around },
  ];
}

/** Splits code into tokens, leaving out what formatters change: space, quotes, brackets and separators. */
export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|[=!<>+*|&-]+/gu) ?? [];

function skipsAround({ text, bare }: Code, language: Language): number {
  if (language === rust)
    return count(bare, /#!\[cfg\((?!test\))|#\[cfg\((?!test\))[^\]]*\]\s*(#\[[^\]]*\]\s*)*mod +tests?\b/g);
  return count(bare, language.skip) + (language === shell ? count(text, /\btrap\b.*\bexit +0/g) : 0);
}

function assertionsIn({ text, bare }: Code, language: Language): string[] {
  return [...bare.matchAll(language.assertion)].flatMap(({ index }) => {
    const end = statementEnd(bare, index);
    const statement = wordsOf(text.slice(index, end)).join(" ");
    const noMatcher = language === javascript && /^expect\s*\([^.]*\)\s*$/.test(bare.slice(index, end));
    return noMatcher || vacuous.test(statement) ? [] : statement;
  });
}

/** Counts the `return`s before the last assertion: empty ones anywhere, and any outside a nested block or function. */
function earlyReturns(bare: string, language: Language): number {
  const before = bare.slice(0, [...bare.matchAll(language.assertion)].at(-1)?.index ?? 0);
  const empty = /\breturn[ \t]*(?:None|Ok\(\(\)\))?[ \t]*[;}\n]/g;
  if (language === python) return count(before, count(before, /\bdef /g) > 1 ? empty : /\breturn\b/g);
  let outer = before;
  for (let last = ""; last !== outer; ) [last, outer] = [outer, outer.replaceAll(/\{[^{}]*\}/g, "")];
  return Math.max(count(before, empty), count(outer, /\breturn\b(?!\s*(await\s*)?$)/g));
}

const depthStep = (character = ""): number => Number("([{".includes(character)) - Number(")]}".includes(character));

/** The offset just past the bracket that closes the one before `from`, and past a call that follows, as in `each(…)(…)`. */
function closing(bare: string, from: number): number {
  let at = from;
  for (let depth = 1; at < bare.length && (depth > 0 || bare[at] === "("); at++) depth += depthStep(bare[at]);
  return at;
}

function statementEnd(bare: string, from: number): number {
  const limit = Math.min(bare.length, from + 2000);
  let at = from;
  for (let depth = 0; at < limit; at++) {
    depth += depthStep(bare[at]);
    if (depth < 0 || (depth === 0 && /^(;|\n(?!\s*\.))/.test(bare.slice(at, at + 80)))) break;
  }
  return at;
}

/** A Python function, from its decorators to its last line. */
function indented(bare: string, def: number): [number, number] {
  const indent = bare.slice(def).match(/^[ \t]*/)?.[0] ?? "";
  const lines = bare
    .slice(Math.max(0, def - 5000), def)
    .split("\n")
    .slice(0, -1);
  let start = def;
  let at = def;
  for (const line of lines.reverse()) {
    at -= line.length + 1;
    if (line.startsWith(`${indent}@`)) start = at;
    else if (!/^[\s)\]]/.test(line.slice(indent.length)) || /^\s*(def|class|async)\b/.test(line)) break;
  }
  const length = bare.slice(def).search(new RegExp(`\\n[ \\t]{0,${indent.length}}[^\\s)"']`));
  return [start, length < 0 ? bare.length : def + length + 1];
}

/** Finds the class of each Python test, in file order: empty at the top level, and undefined where no runner looks. */
function classFinder(bare: string): (def: number) => string | undefined {
  let [header, scanned] = ["", 0];
  return (def) => {
    header = bare.slice(scanned, def).match(topLevelLine)?.at(-1) ?? header;
    scanned = def;
    if (!/[ \t]/.test(bare[def] ?? "")) return "";
    return /^class +(Test|\w+\((?!object\)|\)))/.test(header) ? header : undefined;
  };
}
