import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";
import { view } from "./view.ts";

export const lessons: Feature = {
  name: "lessons",
  rules: () => import("./rules.ts"),
  effects: () => import("./effects.ts"),
  commands: () => import("./commands.ts"),
  view,
  cli,
};
