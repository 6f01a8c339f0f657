/** The events that can set a timer off. */
export const triggers = ["push", "gate-green", "idle"] as const;
export type Trigger = (typeof triggers)[number];
