import { existsSync } from "node:fs";
import { Refusal } from "../errors.ts";
import { pathIn } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";
import { absolutePath, type Config, rewrite, setting } from "./config.ts";
import { gitIn, line } from "./git.ts";

/** Every address is final: `insteadOf` has been applied, and a path is absolute. */
export type Remote = {
  /** Where we push, and so where the base, items' branches and claims are read. */
  url: string;
  /** The other push URLs, which get the same branches. */
  copies: string[];
  /** Where the user fetches, and so where the default branch is read. */
  fetchUrl: string;
  /** The user's name for a remote that fetches from `url`. */
  name: string | null;
  /** The user's name for the remote that pushes to `url`. */
  pushName: string | null;
  /** Whether the checkout is itself the remote. */
  self: boolean;
  /** The remotes' own settings, such as a proxy, keyed by address in place of name. */
  settings: Config;
  checkout: string | null;
  /** The checkout's `.git`, which is elsewhere if it is a linked worktree. */
  gitFolder: string | null;
};

export const usualBranches = ["main", "master", "trunk"];

export async function findCheckout(folder: string): Promise<string | null> {
  // Git exits with 128 outside a repository.
  return (await gitIn(folder).revparse(["--show-toplevel"], { okay: [128] })) || null;
}

export async function findRemote(profile: Profile, checkout: string | null, config: Config): Promise<Remote> {
  const { remote: wanted, base } = profile.project;
  const names = [...new Set(config.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []))];
  if (!wanted && !checkout)
    throw new Refusal(`${profile.root} is not in a git repository, and project.remote names none.`);
  const named = wanted && (names.includes(wanted) || isUrl(wanted) ? wanted : pathOf(profile, wanted, names));
  const [from, to] = named ? [named, named] : await chooseRemotes(checkout as string, config, names, base);

  const absolute = (url: string): string => (isUrl(url) ? url : absolutePath(checkout ?? profile.root, url));
  async function urlsOf(remote: string, purpose: "fetch" | "push"): Promise<string[]> {
    if (!names.includes(remote)) return [absolute(rewrite(config, remote, purpose))];
    const flags = purpose === "push" ? ["--push", "--all"] : [];
    return (await line(gitIn(profile.root)(["remote", "get-url", ...flags, "--", remote]))).split("\n").map(absolute);
  }
  const [[fetchUrl = ""], [pulled = ""], pushUrls, gitFolder] = await Promise.all([
    urlsOf(from, "fetch"),
    urlsOf(to, "fetch"),
    urlsOf(to, "push"),
    checkout && gitIn(checkout).revparse(["--path-format=absolute", "--git-common-dir"]),
  ]);
  const url = pushUrls.includes(pulled) ? pulled : (pushUrls[0] as string);
  return {
    url,
    copies: pushUrls.filter((other) => other !== url),
    fetchUrl,
    name: names.includes(to) && url === pulled ? to : null,
    pushName: names.includes(to) ? to : null,
    self: url === checkout,
    settings: [
      ...settingsOf(config, from, [fetchUrl]),
      ...settingsOf(
        config,
        to,
        pushUrls.filter((other) => other !== fetchUrl),
      ),
    ],
    checkout,
    gitFolder,
  };
}

/** The remote that `git pull` uses on the default branch, and the one that `git push` uses on the base. */
async function chooseRemotes(
  checkout: string,
  config: Config,
  names: string[],
  base: string,
): Promise<[string, string]> {
  const heads = await gitIn(checkout)(["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD"]);
  const ofBranch = (branch: string | undefined, key: string): string | undefined => {
    const remote = setting(config, `branch.${branch}.${key}`);
    // A dot means that the branch follows another local one.
    return remote === "." ? undefined : remote;
  };
  const main = [...heads.split("\n"), ...usualBranches].find(
    (branch) => ofBranch(branch, "remote") ?? ofBranch(branch, "pushremote"),
  );
  const known = (...remotes: (string | undefined)[]): string | undefined =>
    remotes.find((remote) => remote && (names.includes(remote) || isUrl(remote)));
  const pushed = base === "HEAD" ? main : base;
  const to =
    ofBranch(pushed, "pushremote") ??
    setting(config, "remote.pushdefault") ??
    known(ofBranch(pushed, "remote"), ofBranch(main, "pushremote"), "origin");
  const others = names.filter((name) => name !== to);
  const from = known(ofBranch(main, "remote"), "origin") ?? (others.length === 1 ? others[0] : to);
  if (!from && names.length > 0)
    throw new Refusal(`This repository has the remotes ${names.join(", ")}. Name the one to use in project.remote.`);
  return [from ?? checkout, to ?? from ?? checkout];
}

function pathOf(profile: Profile, wanted: string, names: string[]): string {
  if (existsSync(pathIn(profile, wanted))) return pathIn(profile, wanted);
  if (wanted === "origin" && names.length === 0) return "";
  throw new Refusal(`project.remote: "${wanted}" is not a remote of this repository, a URL or a path.`);
}

/** Git reads `remote.<address>.*` for a remote that is given by its address. */
const settingsOf = (config: Config, name: string, urls: string[]): Config =>
  ["proxy", "proxyauthmethod", "receivepack", "uploadpack", "vcs"].flatMap((key) => {
    const value = setting(config, `remote.${name}.${key}`);
    return value === undefined ? [] : urls.filter(isUrl).map((url): Config[number] => [`remote.${url}.${key}`, value]);
  });

export const isUrl = (text: string): boolean => /^[^/-][^/]*:/.test(text);

/** An address without its password, or the token that stands in place of a user's name. */
export const shownUrl = (url: string): string =>
  url.replace(/(?<=^https?:\/\/)[^/]+@|(?<=:\/\/[^/:@]+):[^/]*(?=@)/, "");
