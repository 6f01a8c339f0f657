import { type ObjectsOf, text } from "../../core/fields.ts";

/** The role of the manager, and the name of its one worker. */
export const manager = "manager";

const entry = text;
const reason = text;

export const schemas = {
  events: {
    "manager.hired": { model: text },
    "manager.asked": { entry },
    /** The entry goes on to the person. */
    "manager.passed": { entry, reason },
    "manager.settled": { entry, answer: text, ruling: text },
    "manager.advised": { entry, action: text, reason },
  },
};

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}
declare module "../../core/entry.ts" {
  interface Queued {
    /** How far the manager has got with it. */
    manager?: "asked" | "over";
  }
}
