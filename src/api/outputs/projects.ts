import { existsSync } from "node:fs";
import { basename } from "node:path";
import { capToday, spentToday } from "../../core/budget.ts";
import { messageOf } from "../../errors.ts";
import { replay } from "../../journal/read.ts";
import { pathsIn, startedIn } from "../../paths.ts";
import { loadProfile } from "../../profile/load.ts";
import type { Profile } from "../../profile/schema.ts";
import { stateFolders } from "../../records/folders.ts";
import type { Projects } from "../records.ts";
import { listens } from "../socket.ts";
import { isWithAssistant } from "./item.ts";

/** Each of this user's projects in which a supervisor has run. One that cannot be read hides none of the others. */
export async function projectsOf(current?: string): Promise<Projects> {
  const projects = await Promise.all(stateFolders(current).map(projectIn));
  return projects.sort((a, b) => a.name.localeCompare(b.name));
}

async function projectIn(stateDir: string): Promise<Projects[number]> {
  const known = { name: basename(stateDir), profile: "", stateDir };
  try {
    const started = startedIn<Profile>(stateDir);
    known.name = started.project.name;
    known.profile = started.file;
    const paths = pathsIn(known.profile, stateDir);
    const isUp = await listens(paths.socket);
    const { state } = replay(paths.journal);
    const now = Date.now();
    return {
      ...known,
      state: !isUp ? "down" : state.paused ? "paused" : "running",
      problem: existsSync(known.profile) ? null : "its profile is missing",
      open: Object.values(state.items).filter(({ status }) => status !== "closed").length,
      queue: Object.values(state.queue).filter((entry) => !isWithAssistant(entry, isUp)).length,
      todayUsd: spentToday(state, now),
      capUsd: capToday(state, dailyCap(known.profile) ?? started.budget.daily_usd, now),
    };
  } catch (error) {
    return { ...known, state: "unreadable", problem: messageOf(error), open: 0, queue: 0, todayUsd: 0, capUsd: 0 };
  }
}

/** The profile may have been edited, broken or removed since its supervisor started. */
function dailyCap(file: string): number | undefined {
  try {
    return loadProfile(file).budget.daily_usd;
  } catch {
    return undefined;
  }
}
