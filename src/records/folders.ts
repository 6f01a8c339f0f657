import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { realPath, shortHash, startedFile, statesFolder } from "../paths.ts";

/** Holds a link to each state folder that `PIPELINE_STATE_DIR` has put somewhere else. */
const links = (): string => join(statesFolder(), "elsewhere");

export function linkStateFolder(state: string): void {
  if (dirname(state) === realPath(statesFolder())) return;
  try {
    mkdirSync(links(), { recursive: true, mode: 0o700 });
    symlinkSync(state, join(links(), shortHash(state)));
  } catch {
    // It is there already, or the home folder cannot be written. Neither should stop a supervisor.
  }
}

/** The state folders in which a supervisor has run. */
export function stateFolders(current = process.env.PIPELINE_STATE_DIR): string[] {
  const inside = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const all = [...inside(statesFolder()), ...inside(links()), ...(current ? [current] : [])];
  return [...new Set(all.filter((folder) => existsSync(startedFile(folder))).map(realPath))];
}
