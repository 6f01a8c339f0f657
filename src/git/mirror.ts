import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { limitFunction } from "p-limit";
import type { Branches } from "../core/events.ts";
import { Refusal } from "../errors.ts";
import type { Profile } from "../profile/schema.ts";
import { gitAccess } from "../tracker/github/token.ts";
import { type Git, gitIn, line } from "./git.ts";
import { findRemote, type Remote } from "./remote.ts";

/** The supervisor's own bare copy of the remote. Every tree borrows its objects, so nothing is ever pruned. */
export type Mirror = {
  folder: string;
  git: Git;
  remote: Remote;
  /** The variables that make the user the author and committer. */
  identity: Record<string, string>;
  /** Fetches, and returns the base's tip, or the default branch's if the base does not exist yet. */
  fetch(): Promise<{ tip: string; branches: Branches }>;
  /** Fast-forwards the base from `onto` to `sha`, atomically with the refs in `beside`. False if the base had moved. */
  push(sha: string, onto: string, beside?: Swap[]): Promise<boolean>;
  contains(tip: string, sha: string): Promise<boolean>;
};

/** A ref of the remote that is to move only if it still points to `from`. */
type Swap = { ref: string; from: string; to: string };

const fetchFlags = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--update-shallow"];

export async function openMirror(folder: string, profile: Profile): Promise<Mirror> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const git = gitIn(folder, gitAccess(profile));
  const [remote, identity] = await Promise.all([
    findRemote(profile),
    identityIn(profile.root),
    git(["init", "--quiet", "--bare"]),
  ]);
  removeStaleLocks(join(folder, "refs"));
  let { base } = profile.project;
  let defaultBranch: string | undefined;

  const contains = async (tip: string, sha: string): Promise<boolean> =>
    (await line(git(["rev-list", "--count", `${tip}..${sha}`]))) === "0";

  async function fetchNow(): ReturnType<Mirror["fetch"]> {
    defaultBranch ??= await findDefaultBranch(git, remote, base);
    if (base === "HEAD") base = defaultBranch;
    if (base === defaultBranch && profile.run.land !== "pull-request" && !profile.project.allow_default_branch) {
      throw new Refusal(
        `project.base is the default branch, ${base}. Choose another, or set project.allow_default_branch = true.`,
      );
    }
    await git(["fetch", ...fetchFlags, "--", remote.url, "+refs/heads/*:refs/remotes/origin/*"]);
    const refs = [defaultBranch, base].map((branch) => `refs/remotes/origin/${branch}`);
    const listed = await git(["for-each-ref", "--format=%(refname) %(objectname)", ...refs]);
    const tips = new Map(listed.split("\n").map((row) => row.split(" ") as [string, string]));
    const [defaultSha, tip = defaultSha] = refs.map((ref) => tips.get(ref));
    if (!defaultSha || !tip) throw new Refusal(`The default branch, ${defaultBranch}, is gone from the remote.`);
    const counts =
      tip === defaultSha ? "0\t0" : await line(git(["rev-list", "--left-right", "--count", `${tip}...${defaultSha}`]));
    const [ahead = 0, behind = 0] = counts.split("\t").map(Number);
    const merge = mergeCommand(remote, base, defaultBranch);
    return { tip, branches: { base, default: defaultBranch, baseSha: tip, defaultSha, ahead, behind, merge } };
  }

  // Two fetches at once would fight over the same refs.
  const fetch = limitFunction(fetchNow, { concurrency: 1 });

  async function push(sha: string, onto: string, beside: Swap[] = []): Promise<boolean> {
    const options =
      beside.length > 0 ? ["--atomic", ...beside.map(({ ref, from }) => `--force-with-lease=${ref}:${from}`)] : [];
    const refs = [`${sha}:refs/heads/${base}`, ...beside.map(({ ref, to }) => `${to}:${ref}`)];
    try {
      await git(["push", "--quiet", ...options, "--", remote.url, ...refs]);
      return true;
    } catch (error) {
      const { tip } = await fetch();
      if (await contains(tip, sha)) return true;
      if (tip === onto) throw error;
      return false;
    }
  }

  return { folder, git, remote, identity, fetch, push, contains };
}

async function findDefaultBranch(git: Git, remote: Remote, base: string): Promise<string> {
  const listed = await git(["ls-remote", "--symref", "--", remote.url, "HEAD", "refs/heads/*"]);
  const branches = [...listed.matchAll(/^\w+\trefs\/heads\/(.+)$/gm)].map((match) => match[1] as string);
  const head = listed.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];
  const usual = ["main", "master", "trunk"].find((name) => branches.includes(name));
  // A checkout's HEAD is only the branch that its user happens to be on.
  const found = (remote.self ? (usual ?? head) : (head ?? usual)) ?? branches.find((name) => name !== base);
  if (!found) throw new Refusal("The remote has no branch yet. Commit something, and push it.");
  return found;
}

function mergeCommand({ name, self, url }: Remote, base: string, into: string): string {
  const source = name ?? url.replace(/(?<=:\/\/)[^/@]+@/, "");
  return `git switch ${into} && ${self ? `git merge ${base}` : `git pull --no-rebase ${source} ${base}`}`;
}

async function identityIn(checkout: string): Promise<Record<string, string>> {
  const ask = (key: string): Promise<string> => line(gitIn(checkout)(["config", key], { okay: [1] }));
  const [name, email] = await Promise.all([ask("user.name"), ask("user.email")]);
  const [who, address] = [name || "pipeline", email || "pipeline@localhost"];
  return { GIT_AUTHOR_NAME: who, GIT_COMMITTER_NAME: who, GIT_AUTHOR_EMAIL: address, GIT_COMMITTER_EMAIL: address };
}

/** A killed git leaves its lock files. None can be in use, since only the holder of the state lock runs git here. */
function removeStaleLocks(refs: string): void {
  for (const name of readdirSync(refs, { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".lock")) rmSync(join(refs, name), { force: true });
  }
}
