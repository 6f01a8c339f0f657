import * as z from "zod";
import { type EffectsOf, nothing, type ObjectsOf, text, texts } from "../../core/fields.ts";

const sha = text;
const landedCommit = z.object({ item: text, sha, subject: text });

export type LandedCommit = z.infer<typeof landedCommit>;

export const schemas = {
  events: {
    /** Recorded before the push, so that no crash leaves a branch that we do not know of. */
    "ci.asked": { run: text, sha, branch: text },
    /** A run was cancelled, or gave no result in time. */
    "ci.lost": { sha, why: text },
    /** CI is red on the base. `commits` are those of our first red push, from the last. */
    "ci.red": { sha, names: texts, logs: text, commits: z.array(landedCommit) },
    "ci.green": { sha },
    /** A person has asked for these reverts, or for this fix. */
    "ci.mending": { items: texts },
    /** These checks no longer stop landings when they are red on the base. */
    "ci.ignored": { names: texts },
  },
  effects: { "ci-remove": { intent: { branch: text, sha }, result: nothing } },
  entries: { "red-ci": {} },
};

export type RedBase = { sha: string; names: string[]; logs: string; commits: LandedCommit[]; mending: string[] };

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}
declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}
declare module "../../core/entry.ts" {
  interface Entries extends ObjectsOf<typeof schemas.entries> {}
}
declare module "../../core/state.ts" {
  interface State {
    ci: {
      /** Our branches on the remote, by name. */
      branches: Record<string, { run: string; sha: string }>;
      /** The latest commits that CI was asked to run. */
      commits: { sha: string; lost: boolean }[];
      red: RedBase | null;
      ignored: string[];
      /** When a red base was last found green again. What landed before then is not looked at. */
      greenAt: number;
    };
  }
}
