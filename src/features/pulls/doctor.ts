import { itemBranch } from "../../core/lookup.ts";
import { Refusal } from "../../errors.ts";
import { openForge } from "../../forge/open.ts";
import { type Trigger, workflowsFor } from "../../forge/workflows.ts";
import type { Mirror } from "../../git/mirror.ts";
import type { Profile } from "../../profile/schema.ts";

export function proofs(profile: Profile, base: string, mirror: Mirror): Record<string, () => Promise<string>> {
  if (profile.run.land !== "pull-request") return {};
  return {
    ...(profile.run.ci && { workflows: () => proveWorkflows(profile, base, mirror) }),
    "branch protection": () => describeProtection(profile, base),
  };
}

/** Says whether the forge itself refuses a merge onto a base that has moved since we compared it. */
async function describeProtection(profile: Profile, branch: string): Promise<string> {
  const rule = await (await openForge(profile)).upToDateRule(branch);
  if (rule === "enforced") return `${branch} takes only branches that are up to date`;
  const gap = `a push to ${branch} in the instant before a merge would be merged unchecked`;
  return rule === "exempt"
    ? `a gap is open: this account is an admin and exempt, so ${gap}. Apply the protection to admins too.`
    : `a gap is open, as far as this token can see: ${gap}. Require a status check, and branches to be up to date.`;
}

async function proveWorkflows(profile: Profile, name: string, mirror: Mirror): Promise<string> {
  const [forge, tip] = await Promise.all([openForge(profile), mirror.tip()]);
  const find = (trigger: Trigger): ReturnType<typeof workflowsFor> => workflowsFor(mirror, tip, trigger, profile);
  const { all, running: forPull } = await find({ pullRequest: name });
  const running = [...new Set([...forPull, ...(await find({ push: itemBranch("1") })).running])];
  if (running.length > 0) {
    const waitsInQueue =
      (await forge.landingRules(name)).mergeQueue && (await forge.expectedChecks(name, profile.run)).required;
    if (waitsInQueue && (await find({ mergeQueue: name })).running.length === 0)
      throw new Refusal(`no workflow runs in the merge queue of ${name}. Add merge_group to the required ones' "on".`);
    return `pull requests get ${running.join(", ")}`;
  }
  if (all.length === 0) return "none, so pull requests wait for another CI. If there is none, set run.ci = false.";
  // Results that no workflow accounts for come from another CI.
  if ((await find({ push: name })).running.length === 0 && (await forge.checks(tip)).length > 0)
    return `none runs for pull requests, but another CI reports on ${name}`;
  throw new Refusal(
    `no workflow runs for a pull request into ${name} or a push to ${itemBranch("*")}, so work would wait for CI for ever. Change the "on" of ${all.join(" or ")}, or set run.ci = false.`,
  );
}
