import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";
import { view } from "./view.ts";

export const releases: Feature = { name: "releases", view, cli };
