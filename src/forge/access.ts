import { Refusal } from "../errors.ts";
import type { Profile } from "../profile/schema.ts";
import { openForge } from "./open.ts";

/** Checks that the token and the allowed users can write to the repository, and says whose token it is. */
export async function proveAccess(profile: Profile): Promise<string> {
  const { repo, allowed_users, dry_run } = profile.tracker;
  const forge = await openForge(profile);
  const me = await forge.me();
  const found = await forge.repository();
  if (found.archived) throw new Refusal(`${repo} is archived.`);
  if (found.has_issues === false) throw new Refusal(`${repo} has its issues turned off.`);
  if (found.permissions?.push === false)
    throw new Refusal(`${me} cannot write to ${repo}. Give the account write access.`);
  const pulls = profile.run.land === "pull-request";
  const lacked = await forge.lackedPermissions({ writes: !dry_run, pulls, ci: pulls || profile.checks.on === "ci" });
  if (lacked.length > 0)
    throw new Refusal(`The token lacks ${lacked.map((one) => `"${one}"`).join(", ")} on ${repo}. Grant that to it.`);
  for (const user of allowed_users) {
    if (!(await forge.isAllowed(user)))
      throw new Refusal(`tracker.allowed_users: ${user} cannot write to ${repo}, and so counts as a stranger.`);
  }
  return `${me} can write to ${repo}${dry_run ? ", but this is a dry run" : ""}`;
}
