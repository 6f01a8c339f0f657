import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { writeWhole } from "../files.ts";
import { configText, defaultsIn } from "../git/config.ts";
import { lfsStore } from "../git/lfs.ts";
import { privatePaths } from "../git/repository.ts";
import { submoduleCaches } from "../git/submodules.ts";
import { realPath } from "../paths.ts";
import { keyFiles } from "../profile/keys.ts";
import { pathIn } from "../profile/load.ts";
import type { Project } from "../project.ts";
import { networkOf, type Purpose } from "./hosts.ts";
import type { HostAccess, Policy } from "./jail.ts";
import { shareRegistries } from "./registries.ts";
import { findToolchains } from "./toolchains.ts";

/** Secrets in the system's folders, which a worker could read when the pipeline runs as root. */
const systemSecrets = ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private"];

export function policyFor(project: Project, folders: string[], purpose: Purpose, role?: string): Policy {
  const { profile, mirror } = project;
  const { readable, hidden } = hostAccessOf(project);
  const inProfile = (paths: string[]): string[] => paths.map((path) => pathIn(profile, path));
  const caches = inProfile(profile.jail.caches);
  for (const cache of caches) mkdirSync(cache, { recursive: true });
  const borrowed = [mirror.folder, ...submoduleCaches(mirror)].flatMap((folder) => [
    join(folder, "objects"),
    lfsStore(folder),
  ]);
  return {
    writable: [...folders, ...(purpose === "reviewer" ? [] : caches)],
    readable: [...borrowed, ...readable, ...inProfile(profile.jail.readable), ...caches],
    hidden: [...hidden, ...keyFiles(profile)],
    ...networkOf(profile, purpose, role),
  };
}

const known = new WeakMap<Project, HostAccess>();

/** The user's toolchains, registry and git settings, and the paths to hide, for every shell. Found once per project. */
export function hostAccessOf(project: Project): HostAccess {
  const access = known.get(project) ?? findHostAccess(project);
  known.set(project, access);
  return access;
}

function findHostAccess({ paths, profile, mirror, hidden: more = [] }: Project): HostAccess {
  const home = realPath(homedir());
  const own = [paths.state, mirror.remote.checkout ?? profile.root, ...privatePaths(mirror), ...more]
    .filter((path) => isAbsolute(path))
    .map((path) => realPath(path));
  const tmux = ["/tmp", process.env.TMUX_TMPDIR || "/tmp"].map((folder) => join(folder, `tmux-${process.getuid?.()}`));
  const toolchains = findToolchains(own.filter((folder) => folder !== home));
  const registries = shareRegistries(paths.state);
  // As the system's settings these give way to any that a test makes, which variables would not.
  const gitSettings = join(paths.state, "settings/gitconfig");
  writeWhole(gitSettings, configText([["include.path", "/etc/gitconfig"], ...defaultsIn(mirror)]));
  const hidden = [home, ...own, dirname(paths.socket), ...tmux, ...systemSecrets, ...toolchains.hidden];
  return {
    readable: [...toolchains.readable, ...registries.readable, gitSettings],
    // A container's user can have / for a home.
    hidden: hidden.filter((path) => path !== "/"),
    env: { ...toolchains.env, ...registries.env, GIT_CONFIG_SYSTEM: gitSettings },
  };
}
