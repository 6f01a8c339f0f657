import { recordLook } from "../../records/looks.ts";
import type { Handlers } from "../host.ts";

export const recordHandlers: Handlers<"period" | "visit" | "transcript" | "projects"> = {
  period: async (host, { since }) => (await import("../outputs/report.ts")).reportOf(host, since, Date.now()),
  visit: ({ paths }) => ({ isBack: recordLook(paths, Date.now()) }),
  transcript: async (host, { item }) => (await import("../outputs/transcript.ts")).transcriptOf(host, item),
  projects: async ({ paths }) => (await import("../outputs/projects.ts")).projectsOf(paths.state),
};
