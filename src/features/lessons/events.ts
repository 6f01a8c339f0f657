import * as z from "zod";
import { type ObjectsOf, text, texts } from "../../core/fields.ts";

const lessonSchema = z.object({ id: text, text, paths: texts, source: text });

/** One line of advice. With no `paths`, it concerns every item. */
export type Lesson = z.infer<typeof lessonSchema>;

/** What was said against an item's change. `how` says what a person did; a review's finding has none. */
export type Correction = { item: string; text: string; paths: string[]; how?: string };

const lesson = text;

export const schemas = {
  events: {
    /** What the new corrections have led to, which may be nothing. */
    "lessons.proposed": { lessons: z.array(lessonSchema) },
    // A person does each of these. `text` is the lesson as it then reads.
    "lesson.accepted": { lesson, text },
    "lesson.edited": { lesson, text, paths: texts },
    "lesson.dropped": { lesson, text },
  },
};

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}
declare module "../../core/state.ts" {
  interface State {
    /** The accepted lessons are not here, but in their file. */
    lessons: {
      /** The corrections that no rule has looked at yet. */
      corrections: Correction[];
      proposed: Lesson[];
      /** Earlier proposals, so that none is made twice. */
      offered: Lesson[];
      /** The latest findings of reviews, to notice one that recurs. */
      findings: Correction[];
    };
  }
}
