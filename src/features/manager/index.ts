import type { Feature } from "../feature.ts";

export const manager: Feature = { name: "manager" };
