import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";
import { view } from "./view.ts";

export const bugs: Feature = { name: "bugs", commands: () => import("./commands.ts"), view, cli };
