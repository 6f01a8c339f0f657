import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { configFile } from "../paths.ts";
import { type Config, setting } from "./config.ts";
import { type Git, gitIn } from "./git.ts";
import type { Remote } from "./remote.ts";

/**
 * A bare repository that trees are cloned from: the mirror, or the cache of a submodule. Its HEAD is a commit that the
 * user has accepted. `config` is that of their own checkout of it.
 */
export type Source = {
  folder: string;
  git: Git;
  config: Config;
  remote: Pick<Remote, "url" | "fetchUrl" | "name" | "checkout">;
  own: OwnPatterns;
};

/** The user's ignore rules and attributes that are in no commit. */
export type OwnPatterns = Record<"ignore" | "globalAttributes" | "attributes", string>;

export async function ownPatterns(checkout: string | null, config: Config): Promise<OwnPatterns> {
  const info = checkout && (await gitIn(checkout).revparse(["--git-path", "info"]));
  const read = (file: string | null): string => {
    const path = file && resolve(checkout ?? "/", file.replace(/^~(?=\/)/, homedir()));
    return path && existsSync(path) ? readFileSync(path, "utf8") : "";
  };
  const excluded = read(setting(config, "core.excludesfile") ?? configFile("git/ignore"));
  return {
    ignore: `${excluded}\n${read(info && `${info}/exclude`)}`,
    globalAttributes: read(setting(config, "core.attributesfile") ?? configFile("git/attributes")),
    attributes: read(info && `${info}/attributes`),
  };
}

/** The base's tip, or the commit that a submodule is pinned to. There is none before the first fetch. */
export const trustedCommit = async ({ git }: Source): Promise<string | undefined> =>
  (await git.revparse(["--quiet", "--verify", "HEAD"], { okay: [1] })) || undefined;
