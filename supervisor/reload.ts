import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { messageOf, Outage } from "../src/errors.ts";
import { readJson, writeWhole } from "../src/files.ts";
import { proveJail } from "../src/jail/prove.ts";
import { openProject } from "../src/open-project.ts";
import type { Paths, Started } from "../src/paths.ts";
import { startedFile } from "../src/paths.ts";
import { redact, secretsOf } from "../src/profile/keys.ts";
import { loadProfile } from "../src/profile/load.ts";
import type { Profile } from "../src/profile/schema.ts";
import type { Project } from "../src/project.ts";
import { linkStateFolder } from "../src/records/folders.ts";
import { checkModels } from "./agents/agents.ts";

/** The project as its profile now describes it, proved as at a start. If that fails, it stays the same object. */
export async function reloaded(old: Project): Promise<{ project: Project; problems: string[] }> {
  if (old.isFixed) return { project: old, problems: [] };
  if (!existsSync(old.paths.profile))
    return {
      project: old,
      problems: [`${old.paths.profile} is missing. The supervisor keeps the profile that it has.`],
    };
  try {
    const written = loadProfile(old.paths.profile);
    const { tmux, project: was } = old.profile;
    const profile = { ...written, tmux, project: { ...written.project, name: was.name } };
    const problems = [
      ...(written.tmux.socket === tmux.socket ? [] : ["tmux.socket"]),
      ...(written.project.name === was.name ? [] : ["project.name"]),
    ].map((key) => `The change to ${key} needs a restart: \`pipeline down\`, then \`pipeline up\`.`);
    return { project: isDeepStrictEqual(profile, old.profile) ? old : await proved(old, profile), problems };
  } catch (error) {
    return { project: old, problems: [`The edited profile is not in use; the old one stays.\n${messageOf(error)}`] };
  }
}

async function proved(old: Project, profile: Profile): Promise<Project> {
  const changed = (part: (of: Profile) => unknown): boolean => !isDeepStrictEqual(part(profile), part(old.profile));
  if (changed(({ roles, providers, steps, run }) => [roles, providers, steps, run.escalate]))
    await checkModels({ paths: old.paths, profile });
  const moved = changed(({ project, run }) => [run.land, project.remote, project.base, project.allow_default_branch]);
  const project = moved ? await openProject(old.paths, profile) : { ...old, profile };
  if (changed(({ jail }) => jail)) await proveJail(project);
  if (moved) await proveRemote(project);
  return project;
}

async function proveRemote({ mirror }: Project): Promise<void> {
  try {
    await mirror.fetch();
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
  }
}

export function recordStart({ paths, profile }: Project): void {
  linkStateFolder(paths.state);
  const started: Profile & Started = { ...profile, file: paths.profile, pid: process.pid };
  writeWhole(startedFile(paths.state), redact(JSON.stringify(started), secretsOf(profile)));
}

/** The profile that names a running supervisor's tmux session, whatever has become of the file since. */
export const startedWith = (paths: Paths): Profile =>
  readJson<Profile>(startedFile(paths.state)) ?? loadProfile(paths.profile);
