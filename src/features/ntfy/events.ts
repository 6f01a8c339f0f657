import { type EffectsOf, flag, nothing, type ObjectsOf, text, textOrNull } from "../../core/fields.ts";

export const schemas = {
  events: {
    /** A button was tapped. `message` is the server's id of the tap. */
    "ntfy.tapped": { entry: text, about: textOrNull, message: text, label: text, refusal: textOrNull },
  },
  effects: {
    /** Sends an entry of the queue to a topic. Its buttons are good for that `commit` of its item. */
    ntfy: { intent: { entry: text, topic: text, commit: textOrNull, again: flag }, result: nothing },
  },
};

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}

declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}

declare module "../../core/entry.ts" {
  interface Queued {
    /** How it was last sent to ntfy. */
    sent?: { topic: string; commit: string | null; again: boolean };
    /** Taps that were refused. The server gives them again after a restart, when they must not take effect. */
    refusedTaps?: string[];
  }
}
