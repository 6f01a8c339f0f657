import type { Profile } from "../../profile/schema.ts";
import { hasStatus, openGitHub } from "../../tracker/github/api.ts";

type Protection = {
  required_status_checks?: { strict?: boolean; contexts?: string[] };
  enforce_admins?: { enabled: boolean };
};
type Rule = { parameters?: { strict_required_status_checks_policy?: boolean } };

/** Says whether GitHub itself refuses a merge onto a base that has moved since we compared it. */
export async function describeProtection(profile: Profile, branch: string): Promise<string> {
  const github = await openGitHub(profile);
  const optional = <Data>(reading: Promise<Data>): Promise<Data | undefined> =>
    reading.catch((error: unknown) => {
      if (hasStatus(error, 403, 404)) return undefined;
      throw error;
    });
  const [repo, protection, rules] = await Promise.all([
    github.read<{ permissions?: { admin?: boolean } }>("GET /repos/{owner}/{repo}"),
    optional(github.read<Protection>("GET /repos/{owner}/{repo}/branches/{branch}/protection", { branch })),
    optional(github.readAll<Rule>("GET /repos/{owner}/{repo}/rules/branches/{branch}", { branch })),
  ]);
  const required = protection?.required_status_checks;
  const strict = required?.strict && required.contexts?.length;
  const exempt = repo.permissions?.admin && !protection?.enforce_admins?.enabled;
  if ((strict && !exempt) || rules?.some(({ parameters }) => parameters?.strict_required_status_checks_policy))
    return `${branch} takes only branches that are up to date`;
  const gap = `a push to ${branch} in the instant before a merge would be merged unchecked`;
  return strict
    ? `a gap is open: this account is an admin and exempt, so ${gap}. Apply the protection to admins too.`
    : `a gap is open, as far as this token can see: ${gap}. Require a status check, and branches to be up to date.`;
}
