import { limits } from "../../limits.ts";
import type { Issue } from "../issue.ts";
import { fieldsOf, type Line, linesOf } from "./lines.ts";
import { otherRelation, type Reference, referencesIn, saysNothing } from "./references.ts";

/** What an issue says about its place in the work, in its fields or in its body. */
export type Declared = { after: string[]; files: string[]; buildOrder: number | null };

const waits = String.raw`depends(?:[ _-](?:up)?on)?|blocked[ _-](?:by|on)|wait(?:s|ing) (?:on|for)`;
/** "After #3 landed, the total is wrong" tells a story. */
const after = String.raw`(?:(?:must be done|do this) )?after(?=[*_]{0,2}:[*_ ]{0,3}#\d| #\d{1,9}(?:$|[.;]|,? (?:and )?#| (?:lands|is)\b))`;

const labels = {
  after: String.raw`(?:(?:this|it) (?:issue |one )?(?:is )?)?(?:${waits})|dependenc(?:y|ies)|blockers?|pre-?requisites?|requires|needs(?=[:*_ ]{1,4}#\d)|${after}`,
  files:
    "(?:(?:affected|relevant|likely|changed) )?files(?: to (?:change|touch|edit|modify)| affected| involved| touched| changed)?",
};

/** Whether a line is the label of a field that is read here, and nothing more. */
export const isBareLabel = (line: Line): boolean =>
  fieldsOf([line], `${labels.after}|${labels.files}`)[0]?.length === 0;

export function declaredBy(issue: Issue): Declared {
  const lines = linesOf(issue.body);
  const after = prerequisitesIn(lines).flatMap(({ id, repo }) => (repo ? [] : id));
  const [, stage, step = "0"] = /^\D{0,12}(\d{1,6})(?:\D{1,12}(\d{1,3}))?/.exec(textOf(lines, "build order")) ?? [];
  return {
    after: [...new Set([...issue.after, ...after])],
    files: [...issue.files, ...fieldsOf(lines, labels.files).flatMap(filesIn)],
    buildOrder: stage ? Number(stage) * 1000 + Number(step) : null,
  };
}

/** Only a tracker knows which repository is ours, so it adds those that name one to the issue's `after`. */
export function prerequisitesIn(lines: Line[]): Reference[] {
  const entries = fieldsOf(lines.flatMap(clausesOf), labels.after).values().flatMap(entriesIn);
  return [
    ...entries.flatMap(({ text }) => referencesIn(text.slice(0, limits.prerequisiteLine))).take(limits.prerequisites),
  ];
}

const midLine = new RegExp(String.raw`\b(?:${waits})(?=[^\p{L}#]{1,6}(?:#\d|https?:))`, "giu");
/** Such a line, as in "Depends on the parser (#1)", is read as if it had a colon. */
const withoutColon = new RegExp(
  String.raw`^(?:this (?:is )?)?(?:${waits})(?= [^.:#]{1,60}(?:#\d|\]\((?:\./)?\d))`,
  "i",
);
/** Before "depends on", these show that it is said of another issue or another time, or is quoted. */
const notOurs =
  /#\d|[`~"“]|\b(?:no|not|never|nothing|none|was|were|if|when|once|which|that|formerly|previously)\b|n['’]t\b/i;

/** Splits a line where it goes on to name prerequisites, as in "Add tax. This task is blocked by #1". */
function clausesOf(line: Line): Line[] {
  const text = line.text
    .replaceAll(/<\/?(?:b|i|em|strong|summary|details)>/gi, "")
    .replaceAll(/<\/?(?:del|s)>/gi, "~~")
    .replace(withoutColon, "$&:");
  const starts = [...text.matchAll(midLine)].flatMap(({ index }) => {
    const clause = text
      .slice(Math.max(index - 80, 0), index)
      .split(/[.!;,|·] /)
      .at(-1) as string;
    return index > 0 && !notOurs.test(clause) ? index : [];
  });
  return [0, ...starts]
    .map((start, at) => ({ ...line, text: text.slice(start, starts[at]) }))
    .filter((one) => one.text);
}

/** Leaves out a pasted log, and what is listed under an entry such as "Blocks:". */
function entriesIn(field: Line[]): Line[] {
  let leftOutBelow = Infinity;
  return said(field).filter(({ text, code, listed, indent }) => {
    if (indent > leftOutBelow) return false;
    leftOutBelow = listed && text.length < 40 && !/\d/.test(text) && otherRelation.test(text) ? indent : Infinity;
    return !code || /^(?:[\s\d#,;-]+|\S+)$/.test(text);
  });
}

/** All that an issue gives under a label, on one line. */
export const lineOf = ({ body }: Issue, label: string): string => textOf(linesOf(body), label);

const textOf = (lines: Line[], label: string): string =>
  fieldsOf(lines, label)
    .flatMap((field) => said(field).map(({ text }) => text))
    .join(" ");

const said = (field: Line[]): Line[] => (field[0] && !field[0].listed && saysNothing(field[0].text) ? [] : field);

/** Where some boxes are ticked, as in a form, the others were not chosen. */
function filesIn(field: Line[]): string[] {
  const ticked = field.filter((line) => line.ticked);
  return (ticked.length > 0 ? ticked : said(field))
    .flatMap(({ text }) => text.replaceAll(/~~[^~]*~~|\]\([^()]*\)/g, "]").split(/[\s`;]+/))
    .flatMap(commaSeparated)
    .map((word) => word.replace(/^["'](.*)["']$|^\*\*([^*/].*[^*/])\*\*$|^\[([^\]]*)\]$|^\(([^)]*)\)$/, "$1$2$3$4"))
    .map((word) => word.replace(/(?<=[\w*/])(?:[.:]|:\d+(?:-\d+)?)$/, ""))
    .filter((word) => /[/*]|\.\w|^\.$/.test(word) && !/^(https?:|n\/a$|e\.g$|i\.e$|and\/or$)/i.test(word));
}

/** Splits at commas, but for those in a glob's braces. */
const commaSeparated = (text: string): string[] => text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
