import { posix } from "node:path";
import picomatch from "picomatch";
import { paragraphs, prompt } from "../../briefs/prompts.ts";
import type { FeatureEffects } from "../../effects/table.ts";
import type { Lesson } from "./events.ts";
import { acceptedLessons, lessonsFile } from "./file.ts";

export const effects: FeatureEffects = {
  hooks: {
    protects: (profile, path) =>
      path.toLowerCase() === posix.relative(profile.repository, lessonsFile(profile)).toLowerCase()
        ? "the file of lessons"
        : undefined,

    rulesFor(profile, paths) {
      const lessons = acceptedLessons(profile).filter((lesson) => concerns(lesson, paths));
      const lines = lessons.map(({ text, paths: own }) => `- ${own.length > 0 ? `In ${own.join(", ")}: ` : ""}${text}`);
      return lines.length > 0 ? paragraphs(prompt("notes/lessons"), lines.join("\n")) : "";
    },
  },
};

/** A lesson's path is a file, a folder or a glob, in any letter case. A glob with no slash matches a file's name. */
function concerns({ paths: own }: Lesson, paths: string[]): boolean {
  const covers = (one: string): boolean => {
    const matches = picomatch(one, { dot: true, nocase: true, basename: /^[^/]*\*[^/]*$/.test(one) });
    const folder = one.toLowerCase().replace(/\/?$/, "/");
    return paths.some((path) => `${path.toLowerCase()}/`.startsWith(folder) || matches(path));
  };
  return own.length === 0 || own.some(covers);
}
