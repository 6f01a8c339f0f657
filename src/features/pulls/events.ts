import * as z from "zod";
import { type EffectsOf, nothing, number, type ObjectsOf, text, textOrNull, texts } from "../../core/fields.ts";

const ci = z.object({ sha: text, state: z.enum(["none", "pending", "red", "green"]), names: texts });

/** The latest results on one commit. `none` means that nothing has run. */
export type Ci = z.infer<typeof ci>;

const pull = z.object({
  number,
  url: text,
  state: z.enum(["open", "closed", "merged"]),
  head: text,
  /** The commit that its merge made. */
  merge: textOrNull,
  /** Somebody else's commit at the tip of its branch. */
  foreign: textOrNull,
  ci: ci.nullable(),
  /** What allowed users have said in review, and no coder has been told. */
  remarks: z.array(z.object({ id: text, text })),
});

/** An item's pull request, as last seen. */
export type Pull = z.infer<typeof pull>;
export type Remark = Pull["remarks"][number];

const item = text;
const sha = text;

export const schemas = {
  events: { "pull.seen": { item, pull } },
  effects: {
    /** Makes an empty commit, because a pull request cannot be opened without one. */
    seed: { intent: { item }, result: z.object({ sha }) },
    /** Opens the item's pull request, or finds it open. */
    draft: { intent: { item }, result: nothing },
    /** Puts a commit's evidence in the pull request, and marks it ready. */
    present: { intent: { item, sha }, result: z.object({ sha }) },
    "ci-logs": { intent: { item, sha }, result: z.object({ sha, text }) },
    /** A merge shows as `pull.seen`. With neither that nor a refusal, the base had moved. */
    merge: { intent: { item, sha, onto: text }, result: z.object({ refusal: textOrNull }) },
  },
};

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}
declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}
declare module "../../core/item.ts" {
  interface Item {
    pull?: Pull;
  }
}
