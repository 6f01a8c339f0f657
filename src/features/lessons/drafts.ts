// How a correction becomes the draft of a lesson. No model takes part.

export const longestLesson = 300;
const mostPaths = 5;
/** Two findings are the same if they share this much of their words. */
const likeness = 0.6;

/** A place in the code, such as `src/tax.ts:12`, and the id and severity that a finding may start with. */
const place = /[`(]?[\w@./-]{1,200}\.\w{1,8}(:\d+(-\d+)?){1,2}[`)]?:?/g;
const tag = /^\W*(F\d+\W+)?(blocker|major|minor)[\]):*-]+/i;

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

/** The folders of the changed files that a correction names, or of all of them if it names none. */
export function pathsOf(correction: string, changed: string[]): string[] {
  const named = changed.filter((file) => correction.includes(file.slice(file.lastIndexOf("/") + 1)));
  return fewPaths((named.length > 0 ? named : changed).map((file) => file.replace(/(?<=\/)[^/]+$/, "")));
}

/** Too many paths become their top folders, or else none, which is everywhere. */
export function fewPaths(paths: string[]): string[] {
  const lists = [paths, paths.map((path) => path.replace(/(?<=\/).*/, ""))].map((list) => [...new Set(list)]);
  return lists.find((list) => list.length <= mostPaths) ?? [];
}
