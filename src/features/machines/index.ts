import type { Feature } from "../feature.ts";

export const machines: Feature = { name: "machines" };
