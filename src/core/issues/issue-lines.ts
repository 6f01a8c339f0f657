import type { Issue } from "../issue.ts";
import { fieldsOf, type Line, linesOf } from "./lines.ts";
import { type Reference, referencesIn, saysNothing } from "./references.ts";

/** What an issue says about its place in the work, in its fields or in its body. */
export type Declared = { after: string[]; files: string[]; buildOrder: number | null };

const labels = {
  after: String.raw`(?:(?:this|it) (?:issue |one )?(?:is )?)?(?:depends(?:[ _-](?:up)?on)?|blocked[ _-](?:by|on))|dependenc(?:y|ies)|blockers?|prerequisites?|(?:after|requires|needs)(?=[:*_ ]{1,4}#\d)`,
  files:
    "(?:(?:affected|relevant|likely|changed) )?files(?: to (?:change|touch|edit|modify)| affected| involved| touched| changed)?",
};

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
  const sentences = lines.flatMap((line) =>
    line.text
      .split(/(?<=[.!] )(?=(?:this |it )?(?:is )?(?:depends on|blocked by)\b)/i)
      .map((text) => ({ ...line, text })),
  );
  return fieldsOf(sentences, labels.after).flatMap((field) => said(field).flatMap(({ text }) => referencesIn(text)));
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
