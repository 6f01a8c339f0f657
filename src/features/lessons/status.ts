import * as z from "zod";
import type { Host } from "../../api/host.ts";
import { text, texts } from "../../core/fields.ts";
import { acceptedLessons } from "./file.ts";

export const lessonShape = z.object({
  id: text,
  state: z.enum(["proposed", "accepted"]),
  text,
  /** Files, folders and globs. With none, it concerns every item. */
  paths: texts,
  source: text,
});

export type Listed = z.infer<typeof lessonShape>;

declare module "../../api/shapes.ts" {
  interface Status {
    proposedLessons: number;
  }
}

export const lessonsOf = ({ state, profile }: Host): Listed[] => [
  ...state.lessons.proposed.map((lesson) => ({ ...lesson, state: "proposed" as const })),
  ...acceptedLessons(profile).map((lesson) => ({ ...lesson, state: "accepted" as const })),
];
