import * as z from "zod";
import { type EffectsOf, number, text, textOrNull } from "../../core/fields.ts";
import { triggers } from "../../core/timers/triggers.ts";

export const schemas = {
  effects: {
    /** One run of a scheduled command. `next` is its timer's next due time. */
    job: {
      intent: {
        name: text,
        run: text,
        timeout: number,
        host: textOrNull,
        cause: z.enum(["time", "person", ...triggers]),
        next: number.nullable(),
      },
      result: z.object({ failure: textOrNull, endedAt: number, log: textOrNull }),
    },
  },
};

declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}
