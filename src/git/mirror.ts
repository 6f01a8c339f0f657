import { existsSync } from "node:fs";
import { join } from "node:path";
import { limitFunction } from "p-limit";
import type { Branches } from "../core/events.ts";
import { messageOf, Outage, Refusal } from "../errors.ts";
import { writeWhole } from "../files.ts";
import { quote } from "../jail/run.ts";
import type { Profile } from "../profile/schema.ts";
import { distance } from "./ahead.ts";
import { refuseClash, refuseRenamed } from "./branch-names.ts";
import { type Git, line, removeStaleLocks } from "./git.ts";
import { send, type Update } from "./push.ts";
import { type Remote, shownUrl, usualBranches } from "./remote.ts";
import { packRefsIfMany } from "./repack.ts";
import { openRepository, type Repository } from "./repository.ts";

/** The supervisor's own bare copy of the remote. Every tree borrows its objects, so nothing is ever pruned. */
export type Mirror = Repository & {
  /** Fetches, and returns the base's tip, or the default branch's if the base does not exist yet. */
  fetch(): Promise<{ tip: string; branches: Branches }>;
  /** The tip that the last fetch found. */
  tip(): Promise<string>;
  /** Fast-forwards the base from `onto` to `sha`, atomically with the refs in `beside`. False if the base had moved. */
  push(sha: string, onto: string, beside?: Update[]): Promise<boolean>;
  contains(tip: string, sha: string): Promise<boolean>;
};

const fetchFlags = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--update-shallow"];

export async function openMirror(folder: string, profile: Profile): Promise<Mirror> {
  const repository = await openRepository(folder, profile);
  const { git, remote } = repository;
  removeStaleLocks(folder);
  let { base } = profile.project;
  let defaultBranch: string | undefined;
  let lastTip: string | undefined;
  let hasBase = false;

  const contains = async (tip: string, sha: string): Promise<boolean> =>
    (await line(git(["rev-list", "--count", `${tip}..${sha}`]))) === "0";

  async function fetchNow(): ReturnType<Mirror["fetch"]> {
    if (!existsSync(join(folder, "objects"))) await openRepository(folder, profile);
    const isNameKnown = defaultBranch !== undefined;
    defaultBranch ??= await findDefaultBranch(git, remote, base);
    if (base === "HEAD") base = defaultBranch;
    if (base === defaultBranch && profile.run.land !== "pull-request" && !profile.project.allow_default_branch) {
      throw new Refusal(
        `project.base is the default branch, ${base}. Choose another, or set project.allow_default_branch = true.`,
      );
    }
    if (profile.run.land !== "pull-request") refuseRenamed(repository, base);
    const sources = { origin: remote.url, ...(remote.fetchUrl !== remote.url && { upstream: remote.fetchUrl }) };
    for (const [name, url] of Object.entries(sources)) {
      const tags = url === remote.fetchUrl ? ["+refs/tags/*:refs/tags/*"] : [];
      await git.fetch([...fetchFlags, "--", url, `+refs/heads/*:refs/remotes/${name}/*`, ...tags]);
    }
    await packRefsIfMany(folder);
    const fetched = `refs/remotes/${sources.upstream ? "upstream" : "origin"}`;
    const refs = [`${fetched}/${defaultBranch}`, `refs/remotes/origin/${base}`, `${fetched}/${base}`];
    const listed = await git(["for-each-ref", "--format=%(refname) %(objectname)", ...refs]);
    const tips = new Map(listed.split("\n").map((row) => row.split(" ") as [string, string]));
    const [defaultSha, pushedBase, fetchedBase] = refs.map((ref) => tips.get(ref));
    const tip = pushedBase ?? fetchedBase ?? defaultSha;
    if (!defaultSha && isNameKnown) {
      // It may have been renamed.
      [base, defaultBranch] = [profile.project.base, undefined];
      return fetchNow();
    }
    if (!defaultSha || !tip) throw new Refusal(`The default branch, ${defaultBranch}, is gone from the remote.`);
    if (!pushedBase && !lastTip) await refuseClash(repository, base, "Choose another project.base.");
    // git-lfs reads .lfsconfig from HEAD, and we read attributes and submodules' URLs there.
    writeWhole(join(folder, "HEAD"), `${tip}\n`);
    const { ahead, behind } = await distance(git, tip, defaultSha);
    const merge = mergeCommand(remote, base, defaultBranch);
    lastTip = tip;
    hasBase = pushedBase !== undefined;
    return { tip, branches: { base, default: defaultBranch, baseSha: tip, defaultSha, ahead, behind, merge } };
  }

  /** A remote that has worked, and is now gone or refuses us, is waited for as in an outage. */
  function waitFor(error: unknown): never {
    const isAway = /not appear to be a git repository|repository .*not found|authentication failed/i.test(
      messageOf(error),
    );
    throw lastTip && isAway ? new Outage(messageOf(error)) : error;
  }

  // Two fetches at once would fight over the same refs.
  const fetch = limitFunction(() => fetchNow().catch(waitFor), { concurrency: 1 });
  const knownTip = async (): Promise<string> => lastTip ?? (await fetch()).tip;

  async function push(sha: string, onto: string, beside: Update[] = []): Promise<boolean> {
    const hadBase = hasBase;
    try {
      // With a lease, since a plain push would undo a force-push that has just rewound the base.
      await send(repository, [{ ref: `refs/heads/${base}`, to: sha, from: hadBase ? onto : undefined }, ...beside]);
      return true;
    } catch (error) {
      const { tip } = await fetch();
      if (await contains(tip, sha)) return true;
      if (tip === onto && hasBase === hadBase) throw error;
      return false;
    }
  }

  return { ...repository, fetch, tip: knownTip, push, contains };
}

async function findDefaultBranch(git: Git, remote: Remote, base: string): Promise<string> {
  const listed = await git.listRemote(["--symref", "--", remote.fetchUrl, "HEAD", "refs/heads/*"]);
  const branches = [...listed.matchAll(/^\w+\trefs\/heads\/(.+)$/gm)].map((match) => match[1] as string);
  const head = listed.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];
  const usual = usualBranches.find((name) => branches.includes(name));
  // A checkout's HEAD is only the branch that its user happens to be on.
  const found = (remote.self ? (usual ?? head) : (head ?? usual)) ?? branches.find((name) => name !== base);
  if (!found) throw new Refusal("The remote has no branch yet. Commit something, and push it.");
  return found;
}

function mergeCommand({ name, self, url }: Remote, base: string, into: string): string {
  const source = name ?? (/^[\w@:/.+-]+$/.test(shownUrl(url)) ? shownUrl(url) : quote(shownUrl(url)));
  return `git switch ${into} && ${self ? `git merge ${base}` : `git pull --no-rebase ${source} ${base}`}`;
}
