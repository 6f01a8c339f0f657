import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { itemBranch } from "../core/lookup.ts";
import { messageOf, Refusal } from "../errors.ts";
import type { Profile } from "../profile/schema.ts";
import { refuseClash } from "./branch-names.ts";
import { commit, signs } from "./commits.ts";
import { hooksFolder } from "./config.ts";
import { shownUrl } from "./remote.ts";
import type { Repository } from "./repository.ts";

/** What `doctor` tries of the user's git set-up, by subject. None of it changes the remote. */
export function gitProofs(
  repository: Repository,
  profile: Profile,
  tip: string,
): Record<string, () => Promise<string>> {
  const hooks = hooksOf(repository);
  return {
    push: () => provePush(repository, profile, tip),
    ...(signs(repository) && { signing: () => proveSigning(repository, tip) }),
    ...(hooks.length > 0 && {
      hooks: async () =>
        `${hooks.join(", ")} will not be run. If work must pass them, add their commands to the checks.`,
    }),
  };
}

async function provePush(repository: Repository, { run, tracker }: Profile, tip: string): Promise<string> {
  const { git, remote } = repository;
  if (tracker.kind !== "local") await refuseClash(repository, itemBranch("<issue>"), "Rename that branch.");
  const isTracked = (url: string): boolean =>
    url
      .replace(/(\.git)?\/?$/, "")
      .toLowerCase()
      .endsWith(`${tracker.repo}`.toLowerCase());
  if (run.land === "pull-request" && isTracked(remote.fetchUrl) && !isTracked(remote.url)) {
    throw new Refusal(
      `you push to ${shownUrl(remote.url)}, and pull requests from there to ${tracker.repo} are not supported. Set run.land = "push", or name a remote that pushes to ${tracker.repo} in project.remote.`,
    );
  }
  const urls = [remote.url, ...remote.copies];
  for (const url of urls) {
    await git(["push", "--quiet", "--dry-run", "--force", "--", url, `${tip}:refs/heads/pipeline/doctor`]).catch(
      (error: unknown) => {
        throw new Refusal(`${shownUrl(url)} takes no push without a prompt.\n${messageOf(error)}`);
      },
    );
  }
  return `goes to ${urls.map(shownUrl).join(" and ")}`;
}

async function proveSigning(repository: Repository, tip: string): Promise<string> {
  await commit(repository, `${tip}^{tree}`, [tip], "Try the signing key\n");
  return "commits are signed. A key that has a passphrase must stay unlocked for the whole run.";
}

/** The hooks that the user's own commits and pushes run. That of Git LFS is left out, since we do its job, and commit-msg is a check. */
function hooksOf(repository: Repository): string[] {
  const folder = hooksFolder(repository);
  if (!folder) return [];
  return ["pre-commit", "prepare-commit-msg", "pre-push"].filter((name) => {
    const file = join(folder, name);
    return existsSync(file) && !/^#!.*\n.*git-lfs.*\ngit lfs pre-push "\$@"\n$/.test(readFileSync(file, "utf8"));
  });
}
