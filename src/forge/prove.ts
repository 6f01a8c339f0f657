import { itemBranch } from "../core/lookup.ts";
import { Refusal } from "../errors.ts";
import { signs } from "../git/commits.ts";
import type { Project } from "../project.ts";
import type { Forge } from "./forge.ts";
import { openForge } from "./open.ts";

type Base = { project: Project; name: string };

const anyItemBranch = itemBranch("1");

/** What `doctor` asks of the forge's rules for the base, by subject. */
export function forgeProofs(base: Base): Record<string, () => Promise<string>> {
  const { profile } = base.project;
  if (profile.tracker.kind === "local") return {};
  return { landing: async () => proveLanding(await openForge(profile), base, profile.run.land === "pull-request") };
}

async function proveLanding(forge: Forge, { project, name }: Base, byPull: boolean): Promise<string> {
  const [rules, ofItems] = await Promise.all([forge.landingRules(name), forge.landingRules(anyItemBranch)]);
  const method = rules.mergeQueue ? "the merge queue" : rules.mergeMethod;
  const signed = rules.wantsSignatures ? name : ofItems.wantsSignatures && itemBranch("*");
  const faults = [
    !byPull &&
      !rules.takesPush &&
      `${name} is protected against this account's pushes. Set run.land = "pull-request", or choose another project.base.`,
    !ofItems.takesPush && `${itemBranch("*")} is protected against this account's pushes. Exempt those branches.`,
    byPull && !method && `no merge method is allowed into ${name}. Allow one in the repository's settings and rules.`,
    signed &&
      !signs(project.mirror) &&
      `${signed} requires signed commits, and git signs none here. Set commit.gpgsign and user.signingkey.`,
    byPull &&
      rules.wantsSignatures &&
      !rules.signsMerges &&
      `${name} requires signed commits, and ${forge.name} has no key to sign a merge with. Give the server one.`,
  ].filter(Boolean);
  if (faults.length > 0) throw new Refusal(faults.join("\n"));
  return byPull
    ? `pull requests go into ${name} by ${method}`
    : `no rule that the token can see keeps work off ${name}`;
}
