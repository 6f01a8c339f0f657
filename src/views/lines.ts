import { clock, oneLine } from "../api/text.ts";
import { resultMarks } from "./evidence.ts";
import type { Action, Block, Span, Summary, Tone } from "./model.ts";
import { bold, dim, plain, present, textOf, toned } from "./parts.ts";

/** A line of a terminal. A long one is cut, unless it `wraps`: then its last span carries on under itself. */
export type Line = { spans: Span[]; wraps?: boolean; row?: Summary };

/** What differs between the CLI and the TUI. */
type Terminal = { width: number; actions(actions: Action[]): Line[] };

export const cut = (...spans: Span[]): Line => ({ spans });
export const wrapping = (...spans: Span[]): Line => ({ spans, wraps: true });

/** Groups of lines with a blank one between them. Empty groups are left out. */
export const spaced = (groups: Line[][]): Line[] =>
  groups.flatMap((group) => (group.length > 0 ? [cut(), ...group] : [])).slice(1);

export const linesOf = (blocks: Block[], terminal: Terminal): Line[] =>
  spaced(
    blocks.map((block) => [...present(block.heading && cut(bold(block.heading))), ...blockLines(block, terminal)]),
  );

function blockLines(block: Block, { width, actions }: Terminal): Line[] {
  switch (block.kind) {
    case "text":
      return block.lines.map((spans) => wrapping(...spans));
    case "markdown":
      return [wrapping(plain(block.text))];
    case "facts":
      return block.facts.map(({ label, value }) => wrapping({ ...dim(label), width: 12 }, value));
    case "figures":
      return block.figures.map(({ label, value, note }) =>
        cut({ ...dim(label), width: 12 }, bold(value), plain(` ${note}`)),
      );
    case "steps":
      return sideBySide(block.steps.map(stepSpans), width);
    case "results":
      return block.results.flatMap(({ result, name, note, findings }) => [
        wrapping(resultMarks[result], plain(` ${name} `), dim(note)),
        ...findings.map((finding) => wrapping(dim("  - "), plain(finding))),
      ]);
    case "timeline":
      return block.events.map(({ at, who, text }) => cut(...present(dim(`${clock(at)} `), who, plain(oneLine(text)))));
    case "rows":
      return block.rows.map((row) => ({ row, spans: [...row.name, plain(` ${row.state?.text ?? ""}`)] }));
    case "chart": {
      const names = Math.min(
        Math.max(...block.bars.map(({ name }) => name.text.length), 18) + 2,
        Math.floor(width / 2),
      );
      return block.bars.map(({ name, value, share }) => {
        const [filled] = bar(share, Math.min(width - names - 10, 50), "blue");
        return cut(plain(name.text.slice(0, names).padEnd(names)), plain(`${value} `.padStart(10)), filled);
      });
    }
    // These wrap, since what hides past the edge is what a person would be approving.
    case "code":
      return [wrapping(bold(block.name)), ...block.lines.map((line) => wrapping(line))];
    case "entry":
      return spaced([[wrapping(block.text)], actions(block.actions)]);
    case "actions":
      return actions(block.actions);
  }
}

const stepMarks: Partial<Record<Tone, string>> = { green: "✓", red: "✗", yellow: "?", cyan: "●" };

const stepSpans = ({ name, state, tone }: Extract<Block, { kind: "steps" }>["steps"][number]): Span[] =>
  state === "ahead" ? [dim(name)] : [{ text: `${name} `, bold: state === "here" }, toned(tone, stepMarks[tone] ?? "")];

/** Parts side by side, as many to a line as fit. */
export function sideBySide(parts: Span[][], width: number): Line[] {
  const lines: Span[][] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last && textOf([...last, ...part]).length + 2 <= width) last.push(plain("  "), ...part);
    else lines.push([...part]);
  }
  return lines.map((spans) => cut(...spans));
}

export function bar(share: number, width: number, tone: Tone): [filled: Span, rest: Span] {
  const whole = Math.max(width, 0);
  const filled = Math.min(Math.ceil(share * whole) || 0, whole);
  return [toned(tone, "█".repeat(filled)), dim("░".repeat(whole - filled))];
}
