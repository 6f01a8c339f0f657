import type { Feature } from "../feature.ts";

export const ci: Feature = {
  name: "ci",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
  commands: () => import("./commands.ts"),
};
