import type { Issue } from "../core/issue.ts";
import type { WriteBack } from "../core/issues/write-back.ts";
import type { State } from "../core/state.ts";

/** A `milestone` that the tracker lacks is made. `from` is the number of the stranger's issue that it rewrites. */
export type Draft = { title: string; body: string; labels?: string[]; milestone?: string; from?: number };

/** `key` marks the note, so that a retry adds nothing. */
export type Note = { key: string; text: string; close: boolean; reopen?: boolean };

/** `problems` are issues that could not be read, by id. They count as neither added nor removed. */
export type Listing = {
  issues: Issue[];
  problems: Record<string, string>;
  activity?: Activity;
  outside?: State["outside"];
};

/** An issue by someone who is not allowed. It has no title and no body, so nothing can pass them on. */
export type Stranger = { number: number; author: string; url: string };
export type Finished = { kind: "milestone" | "parent"; number: number; title: string };
/** An allowed user's comment. */
export type Remark = { author: string; text: string };

/** What people have done on a forge. `resumed` are the items whose stop label was removed. */
export type Activity = {
  strangers: Stranger[];
  finished: Finished[];
  replies: { entry: string; text: string }[];
  resumed: string[];
};

/** What a tracker has if it is shared with other people, over the network. */
export type SharedTracker = {
  /** Undefined if the issue is gone, fails the filter or is a stranger's. */
  read(id: string): Promise<{ issue: Issue; remarks: Remark[] } | undefined>;
  /** False if the issue was left alone. */
  writeBack(wanted: WriteBack): Promise<boolean>;
  close(finished: Omit<Finished, "title">): Promise<void>;
};

export type Tracker = {
  forge?: SharedTracker;
  /** With the `known` state it can confirm each issue that seems to have changed. */
  list(known?: State): Promise<Listing>;
  /** Files an issue. `taken` are ids that were used before, whatever became of their issues. */
  add(draft: Draft, taken: string[]): Promise<Issue>;
  /** Adds a note, and closes the issue or opens it again if asked to. */
  note(id: string, note: Note): Promise<void>;
  /** Calls back when the list may have changed. Returns a function that stops watching. */
  watch(changed: () => unknown, known?: State): Promise<() => Promise<void>>;
};
