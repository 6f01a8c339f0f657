import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readText, replaceText } from "../../files.ts";
import { limits } from "../../limits.ts";
import type { Profile } from "../../profile/schema.ts";
import { idOf } from "./drafts.ts";
import type { Lesson } from "./events.ts";

/** It is in the maintainer's checkout, which no worker can write to. */
export const lessonsFile = ({ root }: Profile): string => join(root, ".pipeline/lessons.md");

const heading = `# Lessons

Each item of this list goes into the briefs of work on its paths, or into all briefs if it has none.

`;

/** A comment or a code block, which holds no lesson, or else a list item with the lines that it wraps onto. */
const block =
  /^[ \t]*(?:<!--[^]*?-->|```[^]*?```)|^[ \t]*(?:[-*+•]|\d+[.)])[^\S\n]+(\S.*(?:\n(?![ \t]*(?:(?:[-*+•]|\d+[.)])\s|#|<!--|```|$)).*)*)/gm;

/** A lesson, and where it is in the file's text. */
type Placed = { lesson: Lesson; start: number; end: number };

const textOf = (file: string): string => (existsSync(file) ? readText(file, limits.spec) : "");

export const acceptedLessons = (profile: Profile): Lesson[] =>
  lessonsIn(textOf(lessonsFile(profile))).map(({ lesson }) => lesson);

/** Puts a lesson in the place of the one with an id, or else at the end. With no lesson, it removes that one. */
export function writeLesson(profile: Profile, id: string, lesson?: Lesson): void {
  const file = lessonsFile(profile);
  const text = textOf(file).replace(/(?<=[^\n])$/, "\n") || heading;
  const { start = text.length, end = start } = lessonsIn(text).find((placed) => placed.lesson.id === id) ?? {};
  const edited = `${text.slice(0, start)}${lesson ? `${lineOf(lesson)}\n` : ""}${text.slice(end + 1)}`;
  const hasReturns = existsSync(file) && readFileSync(file, "utf8").includes("\r\n");
  replaceText(file, hasReturns ? edited.replaceAll("\n", "\r\n") : edited);
}

/** Commas part them, but not those in a glob's braces. */
export const pathsIn = (list: string): string[] =>
  (list.match(/`[^`]+`|(\{[^{}]*\}|[^,`])+/g) ?? [])
    .map((path) =>
      path
        .replaceAll("\\", "/")
        .replaceAll(/^[\s`"'“‘]+|[\s`"'”’]+$/g, "")
        .replace(/^\.?\//, ""),
    )
    .filter((path) => !/^(\.|\*\*)?$/.test(path));

function lineOf({ id, text, paths, source }: Lesson): string {
  const where = paths.length > 0 && `(paths: ${paths.map((path) => `\`${path}\``).join(", ")})`;
  return ["-", text, where, `<!-- ${id}: ${source} -->`].filter(Boolean).join(" ");
}

function lessonsIn(file: string): Placed[] {
  const placed = new Map<string, Placed>();
  for (const { 0: whole, 1: item, index: start } of file.matchAll(block)) {
    const lesson = lessonIn(item?.replaceAll(/\s+/g, " ").trim() ?? "");
    if (!lesson.text) continue;
    // A line that was copied to write another still has the first one's id.
    while (placed.has(lesson.id)) lesson.id = idOf(lesson);
    placed.set(lesson.id, { lesson, start, end: start + whole.length });
  }
  return [...placed.values()];
}

function lessonIn(item: string): Lesson {
  const [, rest = item, id, source = "written by hand"] = /^(.*)<!-- ?(?:([\da-f]{6}): )?(.*?) ?-->$/i.exec(item) ?? [];
  const [, said = rest, list = ""] = /^(.*)\( ?paths? ?:(.*)\)\.? ?$/i.exec(rest) ?? [];
  const draft = { text: said.trim(), paths: pathsIn(list), source };
  return { id: id?.toLowerCase() ?? idOf(draft), ...draft };
}
