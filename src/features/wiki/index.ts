import type { Feature } from "../feature.ts";

export const wiki: Feature = { name: "wiki", rules: () => import("./rules.ts"), effects: () => import("./effects.ts") };
