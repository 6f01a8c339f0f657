import { providerOf } from "../../src/core/lookup.ts";
import { shadow } from "../../src/core/steps/assign.ts";
import { Refusal } from "../../src/errors.ts";
import { isAgentStep } from "../../src/profile/steps.ts";
import { assistants } from "../../src/rules.ts";
import type { Agent, Setting } from "./agent.ts";
import { provider as claudeCode } from "./claude/access.ts";
import { claude } from "./claude/claude.ts";
import { lookUp } from "./model-names.ts";
import { pi } from "./pi/pi.ts";

export const agentFor = (model: string): Agent => (providerOf(model) === claudeCode ? claude : pi);

/** Every model that the profile's steps can call on. */
export const modelsOf = ({ profile }: Setting): string[] => [
  ...new Set([
    ...profile.steps.flatMap(({ models = [] }) => models),
    ...profile.run.escalate,
    ...(profile.tiers.small ? [profile.tiers.small] : []),
    ...[...profile.steps.filter(isAgentStep), { role: shadow }, ...assistants].flatMap(
      ({ role }) => profile.roles[role] ?? [],
    ),
  ]),
];

export async function checkModels(setting: Setting): Promise<void> {
  for (const model of modelsOf(setting)) {
    const found = lookUp(setting.profile, model);
    if (found.kind === "misspelt") throw new Refusal(found.problem);
    await agentFor(model).check(setting, model);
  }
}
