import type { Feature } from "../feature.ts";

export const manager: Feature = {
  name: "manager",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
  commands: () => import("./commands.ts"),
};
