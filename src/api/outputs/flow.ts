import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Purpose } from "../../jail/hosts.ts";
import { policyFor } from "../../jail/policy.ts";
import { jailKind, shellFor } from "../../jail/shell.ts";
import { openProject } from "../../open-project.ts";
import { pathsIn, realPath } from "../../paths.ts";
import { isAgentStep } from "../../profile/steps.ts";
import type { Host } from "../host.ts";
import type { Flow } from "../shapes.ts";

/** The steps, and each role's reach as the jail itself works it out, in a state folder made for the purpose. */
export async function flowOf({ profile, paths }: Host): Promise<Flow> {
  const scratch = realPath(mkdtempSync(join(tmpdir(), "pipeline-steps-")));
  try {
    const project = await openProject(pathsIn(paths.profile, scratch), profile);
    const jailed = jailKind(profile) !== "off";
    const reach = (role: string, purpose: Purpose, models: string[] = []): Flow["roles"][number] => {
      const { readable, writable, network, hosts } = policyFor(project, [], purpose, role);
      const tree = purpose === "coder" ? "its item's tree" : "a throwaway tree";
      return {
        role,
        models,
        reads: jailed
          ? [tree, "system folders", ...readable.map((path) => path.replace(scratch, "<state>"))]
          : ["everything"],
        writes: jailed ? [tree, "a scratch home", ...writable] : ["everything"],
        network: network || !jailed,
        hosts: (jailed && hosts) || null,
        variables: Object.keys(shellFor(project, "any", purpose, { role }).env).sort(),
      };
    };
    const agents = Map.groupBy(profile.steps.filter(isAgentStep), ({ role }) => role);
    const roles = [...agents].map(([role, steps]) =>
      reach(role, steps.some(({ writes }) => writes) ? "coder" : "reviewer", [
        ...new Set(steps.flatMap(({ models }) => models ?? profile.roles[role] ?? [])),
      ]),
    );
    const steps = profile.steps.map((step) => ({
      name: step.name,
      kind: step.kind,
      role: isAgentStep(step) ? step.role : null,
      lenses: step.lenses,
      onOk: step.kind === "close" ? null : step.on_ok,
      onFail: step.on_fail ?? null,
      retries: step.retries === "shared" ? profile.run.retries : (step.retries ?? null),
      shared: step.retries === "shared",
    }));
    return { steps, roles: [...roles, reach("set-up", "setup"), reach("checks", "checks")] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
