import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";

export const bugs: Feature = { name: "bugs", cli };
