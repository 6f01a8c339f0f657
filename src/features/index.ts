import { bugs } from "./bugs/index.ts";
import { ci } from "./ci/index.ts";
import type { Feature } from "./feature.ts";
import { lessons } from "./lessons/index.ts";
import { machines } from "./machines/index.ts";
import { manager } from "./manager/index.ts";
import { ntfy } from "./ntfy/index.ts";
import { pulls } from "./pulls/index.ts";
import { releases } from "./releases/index.ts";
import { schedules } from "./schedules/index.ts";
import { specs } from "./specs/index.ts";
import { wiki } from "./wiki/index.ts";

export const features: Feature[] = [
  wiki,
  specs,
  bugs,
  manager,
  releases,
  machines,
  pulls,
  ci,
  schedules,
  ntfy,
  lessons,
];
