import * as z from "zod";
import { type EffectsOf, text } from "../../core/fields.ts";

export const schemas = {
  effects: {
    /** Publishes the change's pages. */
    wiki: { intent: { item: text }, result: z.object({ sha: text }) },
  },
};

/** With the wiki on, a tree stands on a commit of our own: one of the repository, with the wiki's `tip` under `dir`. */
export type Wiki = { dir: string; tip: string };

declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}
declare module "../../core/evidence.ts" {
  interface Tree {
    wiki?: Wiki;
  }
}
declare module "../../core/item.ts" {
  interface Item {
    /** The commit that took its pages to the wiki. */
    wikiCommit?: string;
  }
}
