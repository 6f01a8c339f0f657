// How a correction becomes the draft of a lesson. No model takes part.

import { digest } from "../../core/inputs.ts";
import type { Lesson } from "./events.ts";

export const longestLesson = 300;
const mostPaths = 5;
/** Two findings are the same if they share this much of their words. */
const likeness = 0.6;

/** A place in the code, such as `src/tax.ts:12`, and the id and severity that a finding may start with. */
const place = /[`(]?[\w@./-]{1,200}\.\w{1,8}(:\d+(-\d+)?){1,2}[`)]?:?/g;
const tag = /^\W*(F\d+\W+)?(blocker|major|minor)[\]):*-]+/i;

/** Nearly every change has some of these, so they say little of what it concerns. */
const incidental = /(^|\/)(tests?|spec|__tests__)\/|(^|[/._-])(test|spec)[._-][^/]*$|^(change(log|s)|history)\.\w+$/i;

export const idOf = (draft: Omit<Lesson, "id">): string => digest(draft).slice(0, 6);

export function asOneLine(text: string): string {
  const line = text.replaceAll(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > longestLesson ? `${line.slice(0, longestLesson - 1).toWellFormed()}…` : line;
}

/** A finding without what ties it to one change. */
export const generalised = (finding: string): string =>
  asOneLine(finding.slice(0, 2000).replace(tag, "").replaceAll(place, "")).replace(/^[-–—:,] /, "");

export const wordsOf = (text: string): string => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))].join(" ");

export function areAlike(some: string, others: string): boolean {
  const [first, second] = [some.split(" "), others.split(" ")];
  const shared = first.filter((word) => second.includes(word)).length;
  return shared >= likeness * (first.length + second.length - shared);
}

/** The folders of the changed files that a correction names. If it names none, those of the changed sources. */
export function pathsOf(correction: string, changed: string[]): string[] {
  const folderOf = (file: string): string => file.replace(/(?<=\/)[^/]+$/, "");
  const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
  const choices = [
    changed.filter((file) => correction.includes(folderOf(file))),
    changed.filter((file) => correction.includes(nameOf(file))),
    changed.filter((file) => /\btests?\b/i.test(correction) || !incidental.test(file)),
  ];
  return fewPaths((choices.find((files) => files.length > 0) ?? changed).map(folderOf));
}

/** Too many paths become their top folders. */
export function fewPaths(paths: string[]): string[] {
  const all = [...new Set(paths)];
  return all.length <= mostPaths ? all : [...new Set(all.map((path) => path.replace(/(?<=\/).*/, "")))];
}
