import { itemBranch } from "../core/lookup.ts";
import { Refusal } from "../errors.ts";
import { signs } from "../git/commits.ts";
import type { Project } from "../project.ts";
import type { Forge } from "./forge.ts";
import { openForge } from "./open.ts";
import { type Trigger, workflowsFor } from "./workflows.ts";

type Base = { project: Project; tip: string; name: string };

const anyItemBranch = itemBranch("1");

/** What `doctor` asks of the forge's rules for the base, by subject. */
export function forgeProofs(base: Base): Record<string, () => Promise<string>> {
  const { profile } = base.project;
  if (profile.tracker.kind === "local") return {};
  const byPull = profile.run.land === "pull-request";
  return {
    landing: async () => proveLanding(await openForge(profile), base, byPull),
    ...(byPull && profile.run.ci && { workflows: async () => proveWorkflows(await openForge(profile), base) }),
  };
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

async function proveWorkflows(forge: Forge, { project: { mirror, profile }, tip, name }: Base): Promise<string> {
  const find = (trigger: Trigger): ReturnType<typeof workflowsFor> => workflowsFor(mirror, tip, trigger, profile);
  const { all, running: forPull } = await find({ pullRequest: name });
  const running = [...new Set([...forPull, ...(await find({ push: anyItemBranch })).running])];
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
