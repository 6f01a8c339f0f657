import { createHash } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Mistake } from "./errors.ts";
import { readJson } from "./files.ts";
import { isAlive } from "./is-alive.ts";

export const profileName = "pipeline.toml";

/** A file of this package. This works from src/ and from dist/, since both are one level down. */
export const packageFile = (...parts: string[]): string => join(import.meta.dirname, "..", ...parts);

/** A folder for files that all projects share and that can be regenerated. */
export const cacheFolder = (name: string): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pipeline", name);

/** A file in the user's configuration folder. */
export const configFile = (...parts: string[]): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), ...parts);

/** Where a project keeps things. Finding them needs no parsing, which keeps quick commands quick. */
export type Paths = Record<"profile" | "state" | "journal" | "lock" | "caps" | "socket" | "mirror", string> &
  Record<"tree" | "logs" | "worker", (name: string) => string>;

/** A supervisor whose profile has been removed or renamed is still found, by its old name or its new one. */
export function findPaths(project?: string): Paths {
  const around = project === undefined && stateAround(process.cwd());
  if (around) return pathsIn(startedIn(around).file, around);
  const profile = project === undefined ? nearestProfile(process.cwd()) : resolve(project);
  const file = join(realPath(dirname(profile)), basename(profile));
  const state = process.env.PIPELINE_STATE_DIR || join(statesFolder(), `${basename(dirname(file))}-${shortHash(file)}`);
  const paths = pathsIn(file, realPath(resolve(state)));
  if (existsSync(file) && existsSync(paths.journal)) return paths;
  const running = runningWithoutProfile().find(({ profile: was }) =>
    existsSync(file) ? dirname(was) === dirname(file) : was === file,
  );
  if (!running && !existsSync(file)) throw new Mistake(`There is no profile at ${profile}.`);
  return running ?? paths;
}

export const statesFolder = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "pipeline");

/** What a supervisor records as it starts, beside the rest of its profile. Version 0.1.0 recorded only the `root`. */
export type Started = { root: string; file?: string; pid?: number };

export const startedFile = (state: string): string => join(state, "started-with.json");

export function startedIn<Rest = object>(state: string): Rest & Started & { file: string } {
  const started = readJson(startedFile(state)) as Rest & Started;
  return { ...started, file: started.file ?? join(started.root, profileName) };
}

/**
 * The state folder that has a folder in one of its trees, such as an item's checkout. A profile there is only a copy.
 * The outermost counts, since a worker can write what looks like a state folder.
 */
const stateAround = (folder: string): string | undefined =>
  [...folder.matchAll(/\/trees\/[^/]+\/work(?=\/|$)/g)]
    .map(({ index }) => folder.slice(0, index))
    .find((state) => existsSync(startedFile(state)));

function runningWithoutProfile(): Paths[] {
  const named = process.env.PIPELINE_STATE_DIR;
  const all = named || !existsSync(statesFolder()) ? [] : readdirSync(statesFolder());
  return (named ? [resolve(named)] : all.map((name) => join(statesFolder(), name))).flatMap((state) => {
    if (!existsSync(startedFile(state))) return [];
    const { file, pid } = startedIn(state);
    const paths = pathsIn(file, realPath(state));
    return !existsSync(file) && existsSync(paths.socket) && (!pid || isAlive(pid)) ? [paths] : [];
  });
}

export function pathsIn(profile: string, state: string): Paths {
  const socket = join(state, "socket");
  return {
    profile,
    state,
    journal: join(state, "journal.jsonl"),
    lock: join(state, "lock"),
    // A socket's path is limited to about 100 bytes.
    socket: Buffer.byteLength(socket) < 100 ? socket : `/tmp/pipeline-${process.getuid?.()}/${shortHash(state)}`,
    caps: join(state, "caps.json"),
    mirror: join(state, "mirror.git"),
    tree: (name: string): string => join(state, "trees", name),
    logs: (item: string): string => join(state, "logs", item),
    worker: (name: string): string => join(state, "workers", name),
  };
}

/** A path without symbolic links, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 12);

function nearestProfile(folder: string): string {
  const file = join(folder, profileName);
  if (existsSync(file)) return file;
  const running = runningWithoutProfile().find(({ profile }) => dirname(profile) === folder);
  if (running) return running.profile;
  if (dirname(folder) !== folder) return nearestProfile(dirname(folder));
  throw new Mistake(`No ${profileName} here or in a folder above. Run \`pipeline init\`, or name one with --project.`);
}
