import * as z from "zod";
import { type Command, decides, reads, sized } from "../../api/commands.ts";
import type { FeatureCommands, Handlers, Host } from "../../api/host.ts";
import { Mistake, Refusal } from "../../errors.ts";
import { limits } from "../../limits.ts";
import { asOneLine, longestLesson } from "./drafts.ts";
import { lessonsFile, pathsIn, writeLesson } from "./file.ts";
import { type Listed, lessonShape, lessonsOf } from "./status.ts";

const lesson = z.string();
const line = z.string().max(longestLesson, `is longer than the limit of ${longestLesson} characters`);

const table = {
  lessons: {
    ...reads,
    summary: "List the proposed and the accepted lessons",
    input: z.strictObject({}),
    output: z.array(lessonShape),
  },
  "accept-lesson": {
    ...decides,
    summary: "Accept a proposed lesson, so that briefs have it",
    input: z.strictObject({ lesson }),
  },
  "edit-lesson": {
    ...decides,
    summary: "Change a lesson's text or its paths",
    input: z.strictObject({ lesson, text: line.optional(), paths: sized(limits.title).optional() }),
  },
  "drop-lesson": { ...decides, summary: "Drop a lesson", input: z.strictObject({ lesson }) },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

const handlers: Handlers<keyof typeof table> = {
  lessons: lessonsOf,

  "accept-lesson"(host, input) {
    const found = lessonNamed(host, input.lesson);
    if (found.state === "accepted") return { outcome: `${found.id} is accepted already` };
    writeLesson(host.profile, found.id, found);
    host.append([{ type: "lesson.accepted", lesson: found.id, text: found.text }]);
    return { outcome: `${found.id} is accepted, and is in ${lessonsFile(host.profile)}` };
  },

  "edit-lesson"(host, input) {
    const found = lessonNamed(host, input.lesson);
    const [said, list] = [asOneLine(input.text ?? ""), asOneLine(input.paths ?? "")];
    if (!said && !list) throw new Mistake("Give the lesson a new text, or new paths.");
    const text = said || found.text;
    const paths = list ? pathsIn(list) : found.paths;
    const isAccepted = found.state === "accepted";
    if (isAccepted) writeLesson(host.profile, found.id, { ...found, text, paths });
    host.append([{ type: "lesson.edited", lesson: found.id, text, paths }]);
    return { outcome: `${found.id} is edited${isAccepted ? "" : ", and still only proposed"}` };
  },

  "drop-lesson"(host, input) {
    const { id, text, state } = lessonNamed(host, input.lesson);
    if (state === "accepted") writeLesson(host.profile, id);
    host.append([{ type: "lesson.dropped", lesson: id, text }]);
    return { outcome: `dropped: ${text}` };
  },
};

function lessonNamed(host: Host, name: string): Listed {
  const found = lessonsOf(host).find(({ id }) => id === name.toLowerCase());
  if (!found) throw new Refusal(`There is no lesson "${name}". \`pipeline lessons\` lists them.`);
  return found;
}

export const commands: FeatureCommands = {
  table,
  handlers,
  status: ({ state }) => ({ proposedLessons: state.lessons.proposed.length }),
};
