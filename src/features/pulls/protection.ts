import { openForge } from "../../forge/open.ts";
import type { Profile } from "../../profile/schema.ts";

/** Says whether the forge itself refuses a merge onto a base that has moved since we compared it. */
export async function describeProtection(profile: Profile, branch: string): Promise<string> {
  const rule = await (await openForge(profile)).upToDateRule(branch);
  if (rule === "enforced") return `${branch} takes only branches that are up to date`;
  const gap = `a push to ${branch} in the instant before a merge would be merged unchecked`;
  return rule === "exempt"
    ? `a gap is open: this account is an admin and exempt, so ${gap}. Apply the protection to admins too.`
    : `a gap is open, as far as this token can see: ${gap}. Require a status check, and branches to be up to date.`;
}
