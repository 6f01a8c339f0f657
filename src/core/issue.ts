import * as z from "zod";
import { flag, optionalTrue, text, textOrNull, texts } from "./fields.ts";

export const issueSchema = z.object({
  id: text,
  title: text,
  body: text,
  open: flag,
  labels: texts,
  milestone: textOrNull,
  after: texts,
  files: texts,
  /** The model that it asks to start on. */
  model: text.optional(),
});

export type Issue = z.infer<typeof issueSchema>;

/** What an item is asked to do. */
export type IssueText = { title: string; body: string; amended?: string };

export const noteSchema = z.object({
  /** Names the prompt that introduces it, such as "checks", "review" or "person". */
  kind: text,
  text,
  /** A feature sets this if it asks only for a fix, as a red check does. */
  isFix: optionalTrue,
  /** The ids of the outside feedback that it passes on, so that none is passed on twice. */
  tells: texts.optional(),
});

/** Why an item was sent to a step, for the agent that takes it. */
export type Note = z.infer<typeof noteSchema>;

/** How the note starts when a person turns an approval down without a word of their own. */
export const refusalNote = "The maintainer said no to this:";

/** A forge keeps the letter case that a label was given. */
export const hasLabel = ({ labels }: Issue, name: string): boolean =>
  labels.some((label) => label.toLowerCase() === name.toLowerCase());
