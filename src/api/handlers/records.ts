import { recordLook } from "../../records/looks.ts";
import type { Handlers } from "../host.ts";
import { projectsOf } from "../outputs/projects.ts";
import { reportOf } from "../outputs/report.ts";
import { transcriptOf } from "../outputs/transcript.ts";

export const recordHandlers: Handlers<"period" | "visit" | "transcript" | "projects"> = {
  period: (host, { since }) => reportOf(host, since, Date.now()),
  visit: ({ paths }) => ({ isBack: recordLook(paths, Date.now()) }),
  transcript: (host, { item }) => transcriptOf(host, item),
  projects: ({ paths }) => projectsOf(paths.state),
};
