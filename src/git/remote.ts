import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Refusal } from "../errors.ts";
import { pathIn } from "../profile/load.ts";
import type { Profile } from "../profile/schema.ts";
import { gitIn, line } from "./git.ts";

/** `name` is the remote's name in the user's checkout, and `self` says that the checkout is itself the remote. */
export type Remote = { url: string; name: string | null; self: boolean; checkout: string | null };

export async function findRemote(profile: Pick<Profile, "root"> & { project: { remote?: string } }): Promise<Remote> {
  const git = gitIn(profile.root);
  // Git exits with 2 if there is no such remote, and with 128 outside a repository.
  const ask = async (args: string[]): Promise<string | null> => (await line(git(args, { okay: [2, 128] }))) || null;
  const wanted = profile.project.remote;
  const name = wanted ?? "origin";
  const [checkout, url] = await Promise.all([
    ask(["rev-parse", "--show-toplevel"]),
    ask(["remote", "get-url", "--", name]),
  ]);
  if (url) return { url: isUrl(url) ? url : resolve(checkout ?? profile.root, url), name, self: false, checkout };
  if (wanted && isUrl(wanted)) return { url: wanted, name: null, self: false, checkout };
  if (wanted && existsSync(pathIn(profile, wanted))) {
    return { url: pathIn(profile, wanted), name: null, self: pathIn(profile, wanted) === checkout, checkout };
  }
  if (!checkout) throw new Refusal(`${profile.root} is not in a git repository, and project.remote names none.`);
  if (name !== "origin")
    throw new Refusal(`project.remote: "${name}" is not a remote of this repository, a URL or a path.`);
  return { url: checkout, name: null, self: true, checkout };
}

export const isUrl = (text: string): boolean => /^[^/-][^/]*:/.test(text);
