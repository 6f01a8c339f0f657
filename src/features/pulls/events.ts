import * as z from "zod";
import { type EffectsOf, nothing, number, type ObjectsOf, text, textOrNull, texts } from "../../core/fields.ts";

const ci = z.object({
  sha: text,
  state: z.enum(["none", "pending", "red", "green"]),
  names: texts,
  /** The checks that have not reported, though protection requires them or else the base's head had them. */
  missing: z.object({ names: texts, required: z.boolean() }).optional(),
});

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
  /** What it waits for once CI has passed: an approval, another rule of branch protection, or the merge queue. */
  hold: z.enum(["approval", "rule", "queue"]).optional(),
});

/** An item's pull request, as last seen. */
export type Pull = z.infer<typeof pull>;
const item = text;
const sha = text;

export const schemas = {
  events: {
    "pull.seen": { item, pull },
    /** Checks that only the base's head had did not report on a commit in time, and are no longer waited for. */
    "ci.overdue": { item, sha, names: texts },
  },
  effects: {
    /** Makes an empty commit, because a pull request cannot be opened without one. */
    seed: { intent: { item }, result: z.object({ sha }) },
    /** Opens the item's pull request, or finds it open. */
    draft: { intent: { item }, result: nothing },
    /** Puts a commit's evidence in the pull request, and marks it ready. */
    present: { intent: { item, sha }, result: z.object({ sha }) },
    "ci-logs": { intent: { item, sha }, result: z.object({ sha, text }) },
    /** A merge shows as `pull.seen`. With none of that, a hold, a refusal or the merge queue, the base had moved. */
    merge: {
      intent: { item, sha, onto: text },
      result: z.object({ refusal: textOrNull, queued: z.boolean().optional() }),
    },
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
    /** When CI was first read for its pull request's present commit, and when its present hold began. */
    ciSince?: number;
    holdSince?: number;
    /** The commit that goes on without its overdue checks. */
    ciOverdue?: string;
  }
}
