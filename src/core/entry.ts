import * as z from "zod";
import { lostCommitSchema } from "./evidence.ts";
import { flag, number, type ObjectOf, type ObjectsOf, optionalText, optionalTrue, text, textOrNull } from "./fields.ts";

const choice = z.object({
  label: text,
  action: z.enum(["reply", "approve", "send-back", "retry", "abandon", "dismiss"]),
});

/** An option of an entry. Only its `action` decides what happens. */
export type Choice = z.infer<typeof choice>;

/** What every entry of the queue has. */
export const entryFields = {
  /** The broad class that `status` and notifications show. */
  kind: z.enum(["question", "land", "approval", "stop", "budget", "triage", "write-up", "worker", "notice"]),
  item: textOrNull,
  text,
  choices: z.array(choice),
  /** Names its cause, so that the same cause raises it once. */
  source: optionalText,
  /** It is kept from the person while an assistant has the first try. */
  held: flag.optional(),
  /** Work that it asks of an assistant: a line for the heading, the name of a prompt, and the text to work on. */
  request: z.object({ heading: text, prompt: text, text }).optional(),
};

/** The further fields of each type of entry. */
export const coreEntries = {
  question: { assignment: text },
  /** `grants` names what a yes covers. */
  approval: { grants: text },
  /** `external` is set if a person or another supervisor caused the stop. */
  stopped: { external: optionalTrue },
  "no-model": { role: text, task: text },
  unreachable: { assignment: text },
  "red-base": {},
  "lost-work": { commits: z.array(lostCommitSchema) },
  "daily-cap": {},
  gate: {},
  /** `failure` is the key of the failing effect that it reports. */
  notice: { failure: optionalText },
  /** An issue by somebody who is not allowed. */
  stranger: { number },
  /** A milestone or a parent issue whose issues are all closed. */
  finished: { group: z.enum(["milestone", "parent"]), number },
};

/** Every type of entry. A feature adds its own by declaration merging. */
export interface Entries extends ObjectsOf<typeof coreEntries> {}

export type EntryType = keyof Entries;
export type EntryKind = z.infer<typeof entryFields.kind>;
export type EntryDraft<Type extends EntryType = EntryType> = {
  [T in Type]: { type: T } & ObjectOf<typeof entryFields> & Entries[T];
}[Type];

/** What an entry gains in the queue. */
export interface Queued {
  id: string;
  at: number;
  /** How often an unanswered question has been brought up again. At the second time it is set aside. */
  raised?: number;
}

/** Something that needs a person. */
export type Entry<Type extends EntryType = EntryType> = EntryDraft<Type> & Queued;

/** A notice that stays until a person dismisses it. */
export const notice = (item: string | null, text: string): EntryDraft<"notice"> => ({
  type: "notice",
  kind: "notice",
  item,
  text,
  choices: [{ label: "dismiss", action: "dismiss" }],
});

/** A notice that takes no answer, and goes when its cause does. */
export const standingNotice = (source: string, text: string): EntryDraft<"notice"> => ({
  ...notice(null, text),
  choices: [],
  source,
});
