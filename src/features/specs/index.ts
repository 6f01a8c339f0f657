import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";

export const specs: Feature = { name: "specs", cli };
