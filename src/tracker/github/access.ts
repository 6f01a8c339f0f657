import { Refusal } from "../../errors.ts";
import type { Profile } from "../../profile/schema.ts";
import { hasStatus, openGitHub } from "./api.ts";

type Repository = { archived?: boolean; has_issues?: boolean; permissions?: { push?: boolean } };

/** Checks that the token and the allowed users can write to the repository, and says whose token it is. */
export async function proveAccess(profile: Profile): Promise<string> {
  const { repo, allowed_users, dry_run } = profile.tracker;
  const github = await openGitHub(profile);
  const me = await github.me();
  const found = await github.read<Repository>("GET /repos/{owner}/{repo}").catch((error: unknown) => {
    throw hasStatus(error, 404)
      ? new Refusal(`${me} cannot see ${repo}. Check tracker.repo and the token's access.`)
      : error;
  });
  if (found.archived) throw new Refusal(`${repo} is archived.`);
  if (found.has_issues === false) throw new Refusal(`${repo} has its issues turned off.`);
  if (found.permissions?.push === false)
    throw new Refusal(`${me} cannot write to ${repo}. Give the account write access.`);
  for (const user of allowed_users) {
    if (!(await github.isAllowed(user)))
      throw new Refusal(`tracker.allowed_users: ${user} cannot write to ${repo}, and so counts as a stranger.`);
  }
  return `${me} can write to ${repo}${dry_run ? ", but this is a dry run" : ""}`;
}
