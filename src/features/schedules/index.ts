import type { Feature } from "../feature.ts";
import { cli } from "./cli.ts";

export const schedules: Feature = { name: "schedules", cli };
