import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readText, writeWhole } from "../../files.ts";
import { limits } from "../../limits.ts";
import { realPath, shortHash } from "../../paths.ts";
import type { Profile } from "../../profile/schema.ts";
import type { Lesson } from "./events.ts";

/** It is in the maintainer's checkout, which no worker can write to. */
export const lessonsFile = ({ root }: Profile): string => join(root, ".pipeline/lessons.md");

const heading = [
  "# Lessons",
  "",
  "Each item of this list goes into the briefs of work on its paths, or into all briefs if it has none.",
  "",
];

const linesOf = (file: string): string[] =>
  existsSync(file) ? readText(file, limits.spec).trimEnd().split("\n") : [...heading];

export const acceptedLessons = (profile: Profile): Lesson[] =>
  linesOf(lessonsFile(profile)).flatMap((line) => lessonIn(line) ?? []);

/** Puts a lesson in the place of the one with an id, or else at the end. With no lesson, it removes that one. */
export function writeLesson(profile: Profile, id: string, lesson?: Lesson): Lesson | undefined {
  const file = realPath(lessonsFile(profile));
  const lines = linesOf(file);
  const line = lesson && lineOf(lesson);
  const written = line ? lessonIn(line) : undefined;
  // A command that was cut short may have written it already.
  const isReplaced = (other: string): boolean => [id, written?.id].includes(lessonIn(other)?.id ?? "");
  const place = lines.findIndex(isReplaced);
  const kept = lines.filter((other) => !isReplaced(other));
  if (line) kept.splice(place === -1 ? kept.length : place, 0, line);
  const ending = existsSync(file) && readFileSync(file, "utf8").includes("\r\n") ? "\r\n" : "\n";
  writeWhole(file, `${kept.join(ending)}${ending}`);
  return written;
}

/** Commas part them, but not those in a glob's braces. */
export const pathsIn = (list: string): string[] =>
  (list.match(/`[^`]+`|(\{[^{}]*\}|[^,`])+/g) ?? [])
    .map((path) =>
      path
        .replaceAll("`", "")
        .trim()
        .replace(/^\.?\//, ""),
    )
    .filter(Boolean);

function lineOf({ text, paths, source }: Lesson): string {
  const where = paths.length > 0 && `(paths: ${paths.map((path) => `\`${path}\``).join(", ")})`;
  return ["-", text, where, `<!-- ${source} -->`].filter(Boolean).join(" ");
}

/** Its id comes from what it says, so that an edit elsewhere in the file does not make an id mean another lesson. */
function lessonIn(line: string): Lesson | undefined {
  const [, item] = /^(?:[-*+]|\d+\.) +(\S.*)/.exec(line.trim()) ?? [];
  if (!item) return undefined;
  const [, rest = item, source = "written by hand"] = /^(.*)<!--(.*)-->$/.exec(item) ?? [];
  const [, said = rest, list = ""] = /^(.*)\(paths:(.*)\)$/i.exec(rest.trim()) ?? [];
  const [text, paths] = [said.trim(), pathsIn(list)];
  return text
    ? { id: shortHash(`${text} ${paths.join()}`).slice(0, 6), text, paths, source: source.trim() }
    : undefined;
}
