import { type ObjectsOf, text, texts } from "../../core/fields.ts";

/** One line of advice. With no `paths`, it concerns every item. */
export type Lesson = { id: string; text: string; paths: string[]; source: string };

const lesson = text;

/** A person does each of these. `text` is the lesson as it then reads. */
export const schemas = {
  events: {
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
      proposed: Lesson[];
      /** Earlier proposals, so that none is made twice. */
      offered: { words: string; paths: string[] }[];
      /** The latest findings of reviews, to notice one that recurs. */
      findings: { item: string; words: string; paths: string[] }[];
    };
  }
}
