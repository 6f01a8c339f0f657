import type { Feature } from "../feature.ts";

export const pulls: Feature = { name: "pulls" };
