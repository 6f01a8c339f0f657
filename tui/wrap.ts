import stringWidth from "string-width";
import { harmless } from "../src/api/text.ts";
import type { Line } from "../src/views/lines.ts";
import { plain, textOf } from "../src/views/parts.ts";
import { graphemes } from "./editing.ts";

/** Lines broken to a width. Ink could wrap them, but then all of a long diff would have to be mounted to scroll it. */
export function* wrapped(lines: Line[], width: number): Generator<Line> {
  for (const line of lines) {
    const last = line.spans.at(-1);
    if (!line.wraps || !last) {
      yield line;
      continue;
    }
    let before = line.spans.slice(0, -1);
    const indent = textOf(before).length;
    for (const text of broken(last.text, Math.max(width - indent, 8))) {
      yield { spans: [...before, { ...last, text }] };
      before = [plain(" ".repeat(indent))];
    }
  }
}

/** Text in pieces that fit, broken at spaces where it can be. */
export function* broken(text: string, width: number): Generator<string> {
  for (let rest of harmless(text).split("\n")) {
    do {
      const most = fitting(rest, width) || rest.slice(0, 2);
      const space = most.length < rest.length ? rest.lastIndexOf(" ", most.length) : -1;
      yield space > 0 ? rest.slice(0, space) : most;
      rest = rest.slice(space > 0 ? space + 1 : most.length);
    } while (rest);
  }
}

/** As much of a text's beginning as fits in some columns. */
export function fitting(text: string, columns: number): string {
  const start = text.slice(0, 32 * Math.max(columns, 1));
  if (/^[ -~]*$/.test(start)) return text.slice(0, Math.max(columns, 0));
  let used = 0;
  for (const { segment, index } of graphemes.segment(start)) {
    used += stringWidth(segment);
    if (used > columns) return text.slice(0, index);
  }
  return start;
}
