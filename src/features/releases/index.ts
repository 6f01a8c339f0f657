import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";

export const releases: Feature = { name: "releases", cli };
