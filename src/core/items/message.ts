import type { Item } from "../item.ts";
import { currentChecks } from "../lookup.ts";

// The words of an item's commit message.

/** The name of the check that runs the maintainer's commit-msg hook, or commitlint. */
export const messageCheck = "message";

export const subjectOf = ({ id, issue, done }: Item): string => done?.subject ?? `${issue.title} (#${id})`;

/** What the check of the message said about the item's present commit, if it ran. */
export const messageResult = (item: Item): string | undefined =>
  currentChecks(item)?.rungs.find(({ name }) => name === messageCheck)?.result;

/** The notes that ask for a fix, after which what was said of the change is still true. */
const fixes = ["checks", "conflict", "review", "step"];

/**
 * The body of the commit after a coder's `done`. Coders are asked to describe the whole change each time. One that tells
 * only of its latest fix has that put after what it said before.
 */
export function wholeSummary(item: Item, summary: string): string {
  const { done, note, tree, editedFrom } = item;
  const isFix =
    tree?.change && (note?.isFix || fixes.includes(note?.kind ?? "")) && !editedFrom && messageResult(item) !== "red";
  if (!done || !isFix) return summary;
  const opening = wordsOf(done.summary.trim().split(/[.!?]\s|\n/, 1)[0] as string);
  const now = wordsOf(summary);
  const repeatsOpening = opening.intersection(now).size * 2 >= opening.size;
  return repeatsOpening ? summary : `${done.summary.trim()}\n\n${summary.trim()}`;
}

/** Short words are left out, since any two sentences share those. */
const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));
