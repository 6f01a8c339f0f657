import { Refusal } from "../../errors.ts";
import { openForge } from "../../forge/open.ts";
import { workflowsFor } from "../../forge/workflows.ts";
import type { Mirror } from "../../git/mirror.ts";
import type { Profile } from "../../profile/schema.ts";
import { branchFolder, expectedOn } from "./run.ts";

const branches = `${branchFolder}/**`;

/** Says which workflows a push of the train starts. If none does, it gives the lines to add. */
export async function proveWorkflow(profile: Profile, base: string, mirror: Mirror): Promise<string> {
  const tip = await mirror.tip();
  const { all, running } = await workflowsFor(mirror, tip, { push: `${branchFolder}/0123456789-e1` }, profile);
  if (running.length > 0)
    return `${running.join(", ")} will run for ${branches}. The whole suite must be there.${await awaited(profile, base)}`;

  const lines = ["on:", "  push:", "    branches:", `      - "${branches}"`].join("\n");
  if (all.length > 0)
    throw new Refusal(
      `No workflow on ${base} runs for ${branches}. You have ${all.join(", ")}. Add this to the one that runs your tests, beside its other branches:\n\n${lines}`,
    );
  const others = await (await openForge(profile)).checks(tip);
  if (others.length > 0)
    return `there is no workflow, but ${others.map(({ name }) => name).join(", ")} reports on ${base}. See that it also runs for ${branches}.${await awaited(profile, base)}`;
  throw new Refusal(
    `${base} has no workflow, and no CI reports on it. Run \`pipeline init --workflows\` and push the result, or write one with:\n\n${lines}`,
  );
}

async function awaited(profile: Profile, base: string): Promise<string> {
  const { names, required } = await expectedOn(profile, base);
  if (names.length === 0) return "";
  const advice = required ? "" : " List in run.ci_optional any that does not run there, or no train will land.";
  return ` A train waits for ${names.join(", ")}.${advice}`;
}
