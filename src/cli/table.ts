import { harmless, oneLine } from "../api/text.ts";

export const print = (text: string): void => void process.stdout.write(`${harmless(text)}\n`);

/** A wide character takes two columns. Loading a full table of widths would cost more than the rest of `status`. */
const widthOf = (text: string): number =>
  Array.from(text).length +
  (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu)?.length ?? 0);

export const indented = (text: string): string => text.trim().replaceAll(/^/gm, "  ");

/** Rows in columns, one line each. */
export function table(rows: (string | null | undefined)[][], indent = ""): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell ?? "")));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] as number) - widthOf(cell));
  return cells.map((row) => indent + row.map(pad).join("  ").trimEnd()).join("\n");
}

export const sections = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join("\n\n");
