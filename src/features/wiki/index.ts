import type { Feature } from "../feature.ts";

export const wiki: Feature = { name: "wiki" };
