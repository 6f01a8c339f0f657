import type { Feature } from "../feature.ts";

export const machines: Feature = {
  name: "machines",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
};
