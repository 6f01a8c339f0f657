import { existsSync } from "node:fs";
import { titleKey } from "../../core/issues/titles.ts";
import type { State } from "../../core/state.ts";
import { readText } from "../../files.ts";
import { capped, limits } from "../../limits.ts";
import { pathIn } from "../../profile/load.ts";
import type { Profile } from "../../profile/schema.ts";

/** Something that the maintainer has decided, and where. */
export type Ruling = { text: string; source: string };

/** The files are read from the checkout, which no worker can change. What the manager settled is no ruling. */
export function rulingsOf(state: State, profile: Profile): Ruling[] {
  const written = profile.manager.rulings.flatMap((path) => {
    const file = pathIn(profile, path);
    const lines = existsSync(file) ? readText(file, limits.spec).split("\n") : [];
    return lines.flatMap((text, index) => (/^\s*(#|$)/.test(text) ? [] : [{ text, source: `${path}:${index + 1}` }]));
  });
  const live = Object.values(state.items).flatMap(({ id, answers }) =>
    answers.filter(({ by }) => !by).map((answer) => ({ id, ...answer })),
  );
  const answered = [...state.archive.answers, ...live].map(({ id, question, answer }) => ({
    text: answer,
    source: `the answer on #${id} to "${capped(question, 300)}"`,
  }));
  return [...written, ...answered.reverse()];
}

/** A quote has to be a whole line or answer, since a part can say the opposite. */
export function cited(rulings: Ruling[], quote: string): Ruling | undefined {
  const words = titleKey(quote);
  return rulings.find(({ text }) => words && [text, text.replace(/^\s*\d+[.)]/, "")].map(titleKey).includes(words));
}
