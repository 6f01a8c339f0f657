import type { Behaviour } from "./behaviours.ts";
import { bare, type Field, fieldReader, isNothing, type Line, trimmed, unreadLine } from "./lines.ts";

export type SpecStep = {
  /** Such as `1.2`. */
  id: string;
  stage: number;
  title: string;
  /** Spelt as the behaviour's own id is. */
  behaviours: string[];
  tests: string[];
  /** The ids of the steps that it depends on. */
  after: string[];
  size: "S" | "M" | "L" | null;
  issue: string | null;
};

export const ISSUE = /\(#([\w.-]{1,100})\)(?=[^\p{L}\d()]{0,12}$)/u;
const LABELS =
  "behaviou?rs?|tests?(?: files?)?|depends[ -]on|depends|dependenc(?:y|ies)|blocked by|after|needs|requires|size";
const readFields = fieldReader(LABELS.replace("|after|needs|requires", "|(?<=^[*_]{0,3})(?:after|needs|requires)"));
const NO_COLON = /^[*_]{0,3}(depends on|size(?=[*_]{0,3} \w+$)|(?:behaviou?rs|tests)(?=[*_]{0,3}$))[*_]{0,3}(?: |$)/i;
const NOTE = /^[*_]{0,3}(notes?|files?|why|goal|owner|risks?)[*_]{0,3} ?:/i;
const STAGE = /^[*_]{0,3}(?:stage|phase) ?(\d{1,6})(?!\.?\d)[*_]{0,3}(.*)/i;
const STEP = /^[*_]{0,3}(step ?)?(\d{1,6}(?:\.\d{1,6}){0,3}[a-z]?)\b[*_]{0,3}(.*)/i;

export const isStageOrStep = (line: Line): boolean =>
  STAGE.test(line.text) || Boolean(STEP.exec(line.text)?.[1]) || /^\d+\.\d/.test(line.text);

type Draft = {
  line: Line;
  id: string;
  number: string;
  stage: number;
  title: string;
  issue: string | null;
  fields: Field[];
};

/** Reads the lines of a build order. Each step comes with the line that names it. */
export function readSteps(lines: Line[], behaviours: Behaviour[], unread: string[]): { step: SpecStep; at: number }[] {
  const drafts = draftsIn(lines, unread);
  const spelling = new Map(behaviours.map(({ id }) => [id.toLowerCase(), id]));
  const resolve = resolver(drafts);
  return drafts.map((draft, index) => {
    const { id, stage, title, issue, line } = draft;
    const values = (label: RegExp): string[] =>
      draft.fields.filter((field) => label.test(field.label)).map((field) => field.value);
    const needs = values(/^(?!behav|test|size)/).filter(Boolean);
    const before = drafts[index - 1];
    const implied = before?.stage === stage ? [before.id] : [];
    const named = wordsIn(needs.map((value) => value.replaceAll(/\bsteps? ?(?=\d)/gi, "")));
    const step: SpecStep = {
      id,
      stage,
      title,
      behaviours: [...new Set(wordsIn(values(/^behav/)).map((word) => spelling.get(word.toLowerCase()) ?? word))],
      tests: values(/^test/).flatMap(testsIn),
      after: needs.length ? [...new Set(named.map((word) => resolve(word.toLowerCase(), stage)))] : implied,
      size: sizeOf(id, values(/^size/), unread),
      issue,
    };
    return { step, at: line.at };
  });
}

function draftsIn(lines: Line[], unread: string[]): Draft[] {
  const drafts: Draft[] = [];
  let stage: number | undefined;
  let step: Draft | undefined;
  /** The field or note that a deeper or wrapped line adds to. */
  let open: { line: Line; label: string | null } | undefined;
  for (const line of lines) {
    if (line.code) continue;
    const { before, fields } = readFields(
      line.text.replace(NO_COLON, (all, label) =>
        /^ ?[:–—=-]/.test(line.text.slice(all.length)) ? all : `${label}: `,
      ),
    );
    const labelled = fields.length > 0 && !bare(before);
    const deeper = open && !line.heading && line.indent > open.line.indent && Boolean(line.bullet);
    const staged = labelled || deeper ? undefined : stageAt(line);
    const next = labelled || deeper ? undefined : stepAt(line, stage, step);
    if (staged !== undefined) [stage, step, open] = [staged, undefined, undefined];
    else if (next) {
      drafts.push(next);
      [step, open] = [next, undefined];
    } else if (labelled && step) {
      step.fields.push(...fields);
      open = { line, label: fields.at(-1)?.label ?? null };
    } else if (NOTE.test(line.text)) open = { line, label: null };
    else if (step && open && (deeper || wraps(open.line, line))) {
      const last = step.fields.at(-1);
      if (open.label && last && !line.bullet && !line.afterBlank) last.value += ` ${before}`;
      else if (open.label) step.fields.push({ label: open.label, value: before });
      if (open.label) step.fields.push(...fields);
    } else if (
      line.heading ||
      line.bullet ||
      fields.length ||
      line.text.startsWith("|") ||
      (open && !line.afterBlank)
    ) {
      const fix =
        step && !line.heading
          ? "is not Behaviours:, Tests:, Depends on: or Size:; correct it, or start it with Note:"
          : "is not a stage or a step; write a step as: #### Step 1.1 — title";
      unread.push(unreadLine(line, fix));
      open = { line, label: null };
      if (line.heading) step = undefined;
    } else open = undefined;
  }
  return drafts;
}

/** A wrapped line, or a list below a label that stands alone. */
const wraps = (first: Line, line: Line): boolean =>
  !line.heading && (line.bullet ? !first.bullet : line.indent > first.indent || !(line.afterBlank || hasLabel(line)));

const hasLabel = (line: Line): boolean => /^[*_]{0,3}\p{L}+( \p{L}+)?[*_]{0,3}:/u.test(line.text);

/** Tells `Step 2 — title` from a sentence that starts with "Step 2". */
const isSetOff = (line: Line, rest: string): boolean =>
  Boolean(line.heading || line.bullet) || /^[*_]/.test(line.text) || /^ ?([-:–—.)]|$)/.test(rest);

function stageAt(line: Line): number | undefined {
  const [, number, rest = ""] = STAGE.exec(line.text) ?? [];
  return number && isSetOff(line, rest) ? Number(number) : undefined;
}

function stepAt(line: Line, stage: number | undefined, current: Draft | undefined): Draft | undefined {
  const issue = ISSUE.exec(line.text)?.[1] ?? null;
  const text = line.text.replace(ISSUE, "");
  const [, word, typed = "", after = ""] = STEP.exec(text) ?? [];
  const within = current && !line.heading && (current.line.heading > 0 || line.indent > current.line.indent);
  const named = word ? isSetOff(line, after) : typed && !within && (line.heading > 0 || typed.includes("."));
  if (!named && (within || !/\d/.test(line.bullet))) return undefined;
  const number = named ? typed.toLowerCase() : line.bullet.slice(0, -1);
  const { before, fields } = line.heading ? { before: after, fields: [] } : readFields(named ? after : text);
  const dotted = number.includes(".");
  const title = trimmed(before.replace(/^ ?[-.)]+/, ""), " *:;,–—").replace(/ -+$/, "");
  const id = dotted || stage === undefined ? number : `${stage}.${number}`;
  return { line, id, number, stage: stage ?? (dotted ? Number.parseInt(number, 10) : 1), title, issue, fields };
}

/** A plain number names the step of that number in the same stage, or else the only one in the spec. */
function resolver(drafts: Draft[]): (word: string, stage: number) => string {
  const ids = new Set(drafts.map(({ id }) => id));
  const byNumber = Map.groupBy(drafts, ({ number }) => number);
  return (word, stage) => {
    if (ids.has(word)) return word;
    const same = byNumber.get(word) ?? [];
    if (same.length > 1 && ids.has(`${stage}.${word}`)) return `${stage}.${word}`;
    return same.length === 1 && same[0] ? same[0].id : word;
  };
}

/** The ids in lists, without remarks in brackets. "TBD" and "Stage 1" stay, to be reported as unknown. */
const wordsIn = (values: string[]): string[] =>
  values
    .map((value) => value.replaceAll(/(?<=\S) ?\([^()]*\)/g, " ").trim())
    .filter((value) => !isNothing(value) || /^t/i.test(value))
    .flatMap((value) => value.split(/[,;&+]|(?<!stage) /i))
    .map((word) => trimmed(word, "*_`\"'[].: "))
    .filter((word) => word && word.toLowerCase() !== "and");

/** A list of paths is split into them. Anything else, such as a test's name, stays whole up to its comma. */
function testsIn(value: string): string[] {
  const entries = value.match(/(?:`[^`]*`|\{[^{}]*\}|\([^()]*\)|[^,;]){1,2000}/g) ?? [];
  return entries
    .flatMap((entry) => {
      const whole = entry
        .replaceAll(/\[[^[\]]*\]\(([^()]*)\)/g, "$1")
        .trim()
        .replace(/^and /, "");
      const words =
        whole
          .replace(/ \([^()]*\)\.?$/, "")
          .match(/`[^`]*`\.?|\S+/g)
          ?.filter((word) => word !== "and") ?? [];
      return words.every((word) => /^`|\/|\.\w/.test(word)) ? words : [whole];
    })
    .map((entry) => entry.replace(/^`([^`]*)`\.?$/, "$1").replace(/(?<=\.\w{1,5})\.$/, ""))
    .filter((entry) => !isNothing(entry));
}

function sizeOf(id: string, values: string[], unread: string[]): SpecStep["size"] {
  const value = values.join(" ").trim();
  const word = /^[*_`]*(s|m|l|small|medium|large)[*_`.]*(?: \(.*)?$/i.exec(value)?.[1];
  if (!word && value) unread.push(`step ${id} has the size "${value.slice(0, 60)}"; write S, M or L`);
  return word ? (word.charAt(0).toUpperCase() as "S" | "M" | "L") : null;
}
