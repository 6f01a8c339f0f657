import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What is typed in a text box. */
export type Draft = { text: string; cursor: number };

export const graphemes = new Intl.Segmenter();

export const inserted = ({ text, cursor }: Draft, more: string): Draft => ({
  text: text.slice(0, cursor) + more + text.slice(cursor),
  cursor: cursor + more.length,
});

/** The text and cursor after a key. */
export function edited(draft: Draft, key: string): Draft {
  const { text, cursor } = draft;
  const previous = graphemes.segment(text).containing(cursor - 1)?.index ?? 0;
  const next = cursor + (graphemes.segment(text).containing(cursor)?.segment.length ?? 0);
  const lineStart = (at: number): number => text.slice(0, at).lastIndexOf("\n") + 1;
  const lineEnd = (at: number): number => `${text}\n`.indexOf("\n", Math.min(at, text.length));
  const [start, end] = [lineStart(cursor), lineEnd(cursor)];
  const sameColumn = (from: number): number => Math.min(from + cursor - start, lineEnd(from));
  const moves: Record<string, number> = {
    left: previous,
    right: next,
    home: start,
    end,
    "ctrl-a": start,
    "ctrl-e": end,
    up: start > 0 ? sameColumn(lineStart(start - 1)) : 0,
    down: end < text.length ? sameColumn(end + 1) : end,
  };
  const cuts: Record<string, [number, number]> = {
    backspace: [previous, cursor],
    delete: [cursor, next],
    "ctrl-u": [start, cursor],
    "ctrl-w": [
      text
        .slice(0, cursor)
        .trimEnd()
        .search(/(?<!\S)\S*$/),
      cursor,
    ],
  };
  if (Object.hasOwn(moves, key)) return { text, cursor: moves[key] as number };
  const [from, to] = (Object.hasOwn(cuts, key) && cuts[key]) || [cursor, cursor];
  if (from !== to) return { text: text.slice(0, from) + text.slice(to), cursor: from };
  return inserted(draft, key === "ctrl-j" ? "\n" : Array.from(key).length === 1 ? key : "");
}

/** Has the person's own editor change a text. It needs the terminal to itself. */
export async function inEditor(text: string): Promise<string> {
  const { execa } = await import("execa");
  const folder = mkdtempSync(join(tmpdir(), "pipeline-"));
  const file = join(folder, "message.md");
  try {
    writeFileSync(file, text);
    // The variable may hold arguments too, as in `code --wait`.
    const editor = process.env.VISUAL || process.env.EDITOR || "vi";
    const { failed } = await execa("sh", ["-c", `${editor} "$1"`, "sh", file], { stdio: "inherit", reject: false });
    if (failed) throw new Error(`${editor} failed, so the text is as it was.`);
    return new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n").trimEnd();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
