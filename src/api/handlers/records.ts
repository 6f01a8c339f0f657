import { recordActivity } from "../../records/activity.ts";
import type { Handlers } from "../host.ts";

export const recordHandlers: Handlers<"period" | "activity" | "transcript" | "projects"> = {
  period: async (host, { since }) => (await import("../outputs/report.ts")).reportOf(host, since, Date.now()),
  activity: ({ paths }) => ({ isBack: recordActivity(paths, Date.now()) }),
  transcript: async (host, { item }) => (await import("../outputs/transcript.ts")).transcriptOf(host, item),
  projects: async ({ paths }) => (await import("../outputs/projects.ts")).projectsOf(paths.state),
};
