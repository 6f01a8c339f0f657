import type { Feature } from "../feature.ts";

export const pulls: Feature = {
  name: "pulls",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
};
