import { harmless, oneLine } from "../api/text.ts";
import { cut, type Line, linesOf } from "../views/lines.ts";
import type { Action, Block, Printed, Table } from "../views/model.ts";
import { plain, textOf } from "../views/parts.ts";

export const print = (printed: string | Printed): void =>
  void process.stdout.write(`${harmless(typeof printed === "string" ? printed : printedText(printed))}\n`);

export const printedText = (printed: Printed): string =>
  printed.flatMap((part) => (part && partText(part)) || []).join("\n\n");

function partText(part: string | Table | Block): string {
  if (typeof part === "string") return part;
  if (Array.isArray(part)) return tableText(part);
  const lines = linesOf([part], { width: 120, actions: actionLines });
  return lines.map(({ spans }) => textOf(spans).trimEnd()).join("\n");
}

/** Each action that is possible, as the command line for it. */
function actionLines(actions: Action[]): Line[] {
  const possible = actions.filter(({ disabled }) => !disabled);
  const width = Math.max(...possible.map(({ label }) => label.length)) + 4;
  return possible.map(({ label, command, input, dialog }) => {
    const given = Object.entries(input).map(([name, value]) => (value === true ? `--${name}` : value));
    const words = [command, ...given, ...(dialog?.fields ?? []).map(({ name }) => `<${name}>`)];
    return cut({ text: `  ${label}`, width }, plain(`pipeline ${words.join(" ")}`));
  });
}

function tableText(rows: Table): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell ?? "")));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] as number) - widthOf(cell));
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A wide character takes two columns. Loading a full table of widths would cost more than the rest of `status`. */
const widthOf = (text: string): number =>
  Array.from(text).length +
  (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu)?.length ?? 0);
