import { messageOf } from "../../../errors.ts";
import { type Behaviour, readBehaviours } from "./behaviours.ts";
import { type Header, readHeader } from "./header.ts";
import { bare, type Line, linesOf, unreadLine } from "./lines.ts";
import { isStageOrStep, readSteps, type SpecStep } from "./steps.ts";

export type { Behaviour, SpecStep };

export type Spec = Header & {
  behaviours: Behaviour[];
  steps: SpecStep[];
  /** What could not be understood, each with its fix. `problemsIn` reports these. */
  unread: string[];
};

/** Never throws: what it cannot read goes into `unread`. */
export const parseSpec = (text: string): Spec => layoutOf(text).spec;

export const isSpec = (spec: Spec): boolean => spec.behaviours.length > 0;

/** A spec, and the lines that its parts are on. */
export type Layout = { spec: Spec; lines: Line[]; statusLines: number[]; stepLines: number[]; order: Line[] };

const BEHAVIOURS = /^(?:[\d.]+ )?(?:\w+ )?behaviou?rs?(?: ?[:(–—-].*)?$/i;
const ORDER = /^(?:[\d.]+ )?build[ -]?order(?: ?[:(–—-].*)?$/i;

export function layoutOf(text: string): Layout {
  const unread: string[] = [];
  let lines: Line[] = [];
  try {
    lines = linesOf(text);
  } catch (error) {
    unread.push(messageOf(error));
  }
  const { order, listed, openers } = sectionsOf(lines);
  const outside = lines.filter((line) => !order.has(line) || openers.has(line));
  const { behaviours, others } = readBehaviours(outside, listed, unread);
  const { header, statusLines } = readHeader(others, unread);
  const steps = readSteps(
    [...order].filter((line) => !openers.has(line)),
    behaviours,
    unread,
  );
  for (const line of others)
    if (!line.code && !line.heading && !listed.has(line) && /^[*_]*behaviou?rs[*_]*:[*_]* \S/i.test(line.text))
      unread.push(unreadLine(line, "is outside the build order; put the steps under the heading: ## Build order"));
  return {
    spec: { ...header, behaviours, steps: steps.map(({ step }) => step), unread },
    lines,
    statusLines,
    stepLines: steps.map(({ at }) => at),
    order: [...order],
  };
}

/** A section runs to the next heading of its depth or above. A stage or a step never ends the build order. */
function sectionsOf(lines: Line[]): Record<"order" | "listed" | "openers", Set<Line>> {
  const sections = { order: new Set<Line>(), listed: new Set<Line>(), openers: new Set<Line>() };
  let open: { lines: Set<Line>; depth: number } | undefined;
  for (const line of lines) {
    const name = line.code || line.bullet ? "" : bare(line.text);
    const inOrder = open?.lines === sections.order;
    const ends = line.heading > 0 && line.heading <= (open?.depth ?? 6);
    // A name alone on its line does for a heading.
    const names = (pattern: RegExp): boolean =>
      pattern.test(name) && (line.heading > 0 || /^[\w -]{1,12}:?$/.test(name));
    if (names(ORDER)) {
      open = { lines: sections.order, depth: line.heading || 2 };
      line.heading = open.depth;
      sections.openers.add(line);
    } else if (names(BEHAVIOURS) && (ends || !open) && line.heading !== 1)
      open = { lines: sections.listed, depth: line.heading || 2 };
    else if (/^behaviou?rs?$/i.test(name) && line.heading === 1) open = { lines: sections.listed, depth: 1 };
    else if (ends && !(inOrder && isStageOrStep(line))) open = undefined;
    open?.lines.add(line);
  }
  return sections;
}
