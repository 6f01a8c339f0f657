import type { Issue } from "../core/item.ts";
import type { WriteBack } from "../core/rules/write-back.ts";
import type { State } from "../core/state.ts";

/** A `milestone` that the tracker lacks is made. `from` is the stranger's issue that it rewrites. */
export type Draft = { title: string; body: string; labels?: string[]; milestone?: string; from?: number };

/** `problems` are issues that could not be read, by id. They are neither new nor gone. */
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
export type Forge = {
  /** Nothing if the issue is no longer one to take. */
  read(id: string): Promise<{ issue: Issue; remarks: Remark[] } | undefined>;
  /** False if the issue was left alone. */
  writeBack(wanted: WriteBack): Promise<boolean>;
  close(finished: Omit<Finished, "title">): Promise<void>;
};

export type Tracker = {
  forge?: Forge;
  /** `known` lets it check what seems to have changed. */
  list(known?: State): Promise<Listing>;
  /** Files an issue. `taken` are ids that were used before, whatever became of their issues. */
  add(draft: Draft, taken: string[]): Promise<Issue>;
  /** Adds a note, and closes the issue if asked to. `key` marks the note, so that a second try adds nothing. */
  note(id: string, note: { key: string; text: string; close: boolean }): Promise<void>;
  /** Calls back when the list may have changed. Gives the way to stop. */
  watch(changed: () => unknown): Promise<() => Promise<void>>;
};
