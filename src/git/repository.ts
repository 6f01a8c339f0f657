import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../files.ts";
import { gitAccess } from "../forge/token.ts";
import type { Profile } from "../profile/schema.ts";
import {
  asVariables,
  type Config,
  carriedSettings,
  configText,
  identityIn,
  readConfig,
  settingPath,
} from "./config.ts";
import { bareGit, type Git, gitIn } from "./git.ts";
import { findCheckout, findRemote, type Remote } from "./remote.ts";
import { type OwnPatterns, ownPatterns } from "./source.ts";

/** A bare repository of ours that fetches, commits and pushes as the user's checkout does. */
export type Repository = {
  folder: string;
  /** Has the user's settings for remotes and signing. It runs in their checkout, where their relative paths start. */
  git: Git;
  /** All the settings of the user's checkout, as they were at start-up. */
  config: Config;
  /** The variables that give the forge's token, which may be replaced at any time, to the forge's host. */
  access(): Record<string, string>;
  /** Whether every push is refused. */
  dryRun: boolean;
  objectFormat: string;
  remote: Remote;
  own: OwnPatterns;
  /** The variables that make the user the author and committer. */
  identity: Record<string, string>;
};

/** Opens the repository, and creates it if need be. A supervisor may be at work in it. */
export async function openRepository(folder: string, profile: Profile): Promise<Repository> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const [checkout, config] = await Promise.all([findCheckout(profile.root), readConfig(profile.root)]);
  const [remote, own] = await Promise.all([findRemote(profile, checkout, config), ownPatterns(checkout, config)]);
  const access = (): Record<string, string> => gitAccess(profile);
  const settings = [...carriedSettings(config), ...remote.settings];
  const global = { GIT_CONFIG_GLOBAL: writeSafeFolders(folder, config) };
  const git = bareGit(folder, () => ({ ...asVariables(settings, access()), ...global }), checkout ?? profile.root);
  const objectFormat = await initialize(folder, git, remote);
  const dryRun = profile.tracker.dry_run;
  return { folder, git, config, access, dryRun, objectFormat, remote, own, identity: identityIn(config) };
}

/** What a jail must hide of the user's git: repositories, whose settings may hold a token, and signing keys. */
export function privatePaths({ config, folder, remote }: Repository): string[] {
  const key = settingPath(config, "user.signingkey", remote.checkout ?? folder)?.replace(/\.pub$/, "");
  const urls = [remote.url, remote.fetchUrl, ...remote.copies].map((url) => url.replace(/^file:\/\//, ""));
  return [...urls, remote.gitFolder ?? [], key && existsSync(key) ? key : [], process.env.GNUPGHOME ?? []].flat();
}

/** The git that serves a remote on this machine takes `safe.directory` only from a global file. Returns that file. */
function writeSafeFolders(folder: string, config: Config): string {
  const file = join(folder, "global-config");
  writeWhole(file, configText(config.filter(([key]) => key === "safe.directory")));
  return file;
}

/** Creates the repository with the remote's object format, which it returns. */
async function initialize(folder: string, git: Git, { checkout, fetchUrl }: Remote): Promise<string> {
  const formatIn = (repository: Git): Promise<string> => repository.revparse(["--show-object-format"], { okay: [128] });
  const found = await formatIn(git);
  if (found && existsSync(join(folder, "refs/remotes"))) return found;
  const listedFormat = async (): Promise<string> =>
    /^\w{64}\t/.test(await git.listRemote(["--", fetchUrl]).catch(() => "")) ? "sha256" : "sha1";
  const format = await (checkout ? formatIn(gitIn(checkout)) : listedFormat());
  if (format === found) return found;
  // Nothing has been fetched yet, so the format can still change.
  for (const name of ["HEAD", "config"]) rmSync(join(folder, name), { force: true });
  await git.init(["--quiet", "--bare", `--object-format=${format}`]);
  return format;
}
