import type { Feature } from "../feature.ts";

export const ntfy: Feature = {
  name: "ntfy",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
};
