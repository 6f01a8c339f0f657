import { plural } from "../../api/text.ts";
import type { Row, Source, View } from "../../views/model.ts";
import { actionsBlock } from "../../views/offers.ts";
import { code, facts, plain } from "../../views/parts.ts";
import type { Listed } from "./status.ts";

declare module "../../views/model.ts" {
  interface Subjects {
    lesson: Listed;
  }
}

const noLessons = "No lessons. One is proposed when you send work back or amend it, or a finding recurs.";

const placesOf = ({ paths }: Listed): string => paths.join(", ") || "everywhere";

export const view: View = {
  sections: [
    {
      title: "Lessons",
      position: 20,
      empty: noLessons,
      rows: (source) => (source.read("lessons", {}) ?? []).map((lesson) => lessonRow(lesson, source)),
      count: ({ proposedLessons }) => proposedLessons,
      printed: ({ proposedLessons: count }) => [
        count > 0 && `${plural(count, "lesson")} proposed: \`pipeline lessons\``,
      ],
    },
  ],
  actionTypes: [
    {
      action: "accept-lesson",
      command: "accept-lesson",
      hasOwnCommand: true,
      key: "s",
      help: "Accept the lesson",
      on: "lesson",
      offer: ({ id, state }) => state === "proposed" && { label: "Accept", input: { lesson: id }, primary: true },
    },
    {
      action: "edit-lesson",
      command: "edit-lesson",
      hasOwnCommand: true,
      key: "e",
      help: "Edit the lesson",
      on: "lesson",
      offer: (lesson) => ({
        label: "Edit",
        input: { lesson: lesson.id },
        dialog: {
          title: "Edit the lesson",
          fields: [
            { name: "text", label: "Lesson", kind: "line", initial: lesson.text },
            { name: "paths", label: "Paths", kind: "line", initial: lesson.paths.join(", ") || "**" },
          ],
          confirm: "Save",
        },
      }),
    },
    {
      action: "drop-lesson",
      command: "drop-lesson",
      hasOwnCommand: true,
      key: "x",
      help: "Drop the lesson",
      on: "lesson",
      offer: ({ id, text }) => ({
        label: "Drop",
        input: { lesson: id },
        dialog: { title: "Drop this lesson?", about: text, confirm: "Drop" },
      }),
    },
  ],
};

function lessonRow(lesson: Listed, source: Source): Row {
  const { id, state, text } = lesson;
  const subject = { lesson };
  const badge = { text: state, tone: state === "proposed" ? "yellow" : "green" } as const;
  return {
    key: id,
    name: [plain(text)],
    state: badge,
    subject,
    keywords: `${placesOf(lesson)} ${lesson.source}`,
    card: () => ({
      title: [plain(`Lesson ${id}`)],
      badge,
      blocks: [
        { kind: "text", lines: [[plain(text)]] },
        facts({ paths: code(placesOf(lesson)), source: lesson.source }),
        actionsBlock([subject], source),
      ],
    }),
  };
}

export function lessonsText(lessons: Listed[]): string {
  const entries = lessons.map(
    (lesson) => `${lesson.id}  ${lesson.state}  ${lesson.text}\n    ${placesOf(lesson)} · ${lesson.source}`,
  );
  return entries.join("\n") || noLessons;
}
