import type { FeatureRules, Rule } from "../../core/world.ts";
import { areAlike, fewPaths, idOf, wordsOf } from "./drafts.ts";
import { type Correction, type Lesson, schemas } from "./events.ts";
import { reducers } from "./state.ts";

type Draft = Omit<Lesson, "id">;

/** A person's correction is proposed at once, and a review's finding when another item has had it too. */
const proposeLessons: Rule = ({ state }) => {
  const { corrections, findings, offered } = state.lessons;
  if (corrections.length === 0) return [];
  const lessons: Lesson[] = [];
  for (const [index, correction] of corrections.entries()) {
    const { item, text, paths, how } = correction;
    const known = [...offered, ...lessons];
    const draft = how
      ? { text, paths, source: `${how} on #${item}` }
      : recurring(correction, [...findings, ...corrections.slice(0, index)], known);
    const lesson = draft && { id: idOf(draft), ...draft };
    if (lesson && isNew(lesson, known)) lessons.push(lesson);
  }
  return [{ type: "lessons.proposed", lessons }];
};

function recurring({ item, text, paths }: Correction, before: Correction[], offered: Lesson[]): Draft | undefined {
  const words = wordsOf(text);
  const isAlike = (other: { text: string }): boolean => areAlike(wordsOf(other.text), words);
  const earlier = before.find((other) => !other.how && other.item !== item && isAlike(other));
  if (!earlier || offered.some(isAlike)) return undefined;
  const source = `found in review of #${earlier.item} and #${item}`;
  return { text, paths: fewPaths([...earlier.paths, ...paths]), source };
}

/** The same words for the same paths are proposed once, whatever became of them. */
function isNew({ id, text, paths }: Lesson, offered: Lesson[]): boolean {
  if (offered.some((other) => other.id === id)) return false;
  const words = wordsOf(text);
  const same = offered.filter((other) => wordsOf(other.text) === words);
  const isOffered = (path: string): boolean => same.some((other) => other.paths.includes(path));
  return words !== "" && (same.length === 0 || !paths.every(isOffered));
}

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  initial: () => ({ lessons: { corrections: [], proposed: [], offered: [], findings: [] } }),
  first: [proposeLessons],
  inCommand: [proposeLessons],

  describe(event) {
    if (event.type === "lesson.accepted") return [null, `you accepted a lesson: ${event.text}`];
    if (event.type === "lesson.edited") return [null, `you edited a lesson: ${event.text}`];
    if (event.type === "lesson.dropped") return [null, `you dropped a lesson: ${event.text}`];
  },
};
