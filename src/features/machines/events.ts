import * as z from "zod";
import { treeSchema } from "../../core/evidence.ts";
import { type EffectsOf, flag, nothing, number, type ObjectsOf, text, textOrNull } from "../../core/fields.ts";

const claim = z.object({
  holder: textOrNull,
  state: z.enum(["held", "released", "finished"]),
  expires: number,
  /** It finished, and left its issue open. */
  leftOpen: flag,
  /** This supervisor holds it. */
  ours: flag,
});

/** An issue's claim on the remote, as last seen. */
export type Claim = z.infer<typeof claim> & { seenAt: number };

const inherited = z.object({
  published: textOrNull,
  tree: treeSchema.nullable(),
  landed: z.object({ sha: text, residue: textOrNull }).optional(),
});

/** What a claim's last holder left. */
export type Inherited = z.infer<typeof inherited>;

export const schemas = {
  events: { "claim.seen": { item: text, claim, inherited: inherited.optional() } },
  // Both report what they found as `claim.seen`.
  effects: {
    claim: { intent: { item: text }, result: nothing },
    // It names an `issue` and no item, because it goes on beside whatever the item is doing.
    lease: { intent: { issue: text, action: z.enum(["renew", "release", "finish"]) }, result: nothing },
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
    claim?: Claim;
  }
}
