import type { Profile } from "../../profile/schema.ts";
import type { Issue } from "../issue.ts";
import { providerOf } from "../lookup.ts";

/** Pi's thinking levels. Any other text after a colon is part of the id, as in Ollama's `qwen3:8b`. */
const levels = /:(off|minimal|low|medium|high|xhigh|max)$/i;

/** A model's name without its thinking level, and that level. */
export function splitLevel(model: string): [name: string, level: string | undefined] {
  return [model.replace(levels, ""), levels.exec(model)?.[1]?.toLowerCase()];
}

export const withLevel = (name: string, level: string | undefined): string => (level ? `${name}:${level}` : name);

/** The model that an issue asks to start on, in its front matter or with a `model:` label. */
export function namedModel(profile: Profile, issue: Issue): { model?: string; problem?: string } {
  const labelled = issue.labels.flatMap((label) => /^model\s*:+\s*(\S.*)/i.exec(label)?.[1] ?? []);
  // A label such as `model: user` may be about something else.
  const asked = issue.model ?? labelled.find((name) => name.includes("/") || modelCalled(profile, name));
  if (!asked) return {};
  const model = modelCalled(profile, asked);
  if (model) return { model };
  const known = modelsIn(profile).join(", ");
  return { problem: `the issue names the model "${asked.slice(0, 100)}", and the profile has only ${known}` };
}

/** A model of the profile, by its tier, its whole name or its id, in any letter case and with any thinking level. */
export function modelCalled(profile: Profile, written: string): string | undefined {
  const [name, level] = splitLevel(written.trim().toLowerCase());
  const isMeant = (model: string): boolean => {
    const [whole] = splitLevel(model.toLowerCase());
    return whole === name || whole === `${providerOf(whole)}/${name}`;
  };
  const found = name === "big" || name === "small" ? profile.tiers[name] : modelsIn(profile).find(isMeant);
  return found && level ? withLevel(splitLevel(found)[0], level) : found;
}

/** Those that the profile uses, and the others that it declares at their providers, whose keys are known to be there. */
function modelsIn({ roles, run, tiers, steps, providers }: Profile): string[] {
  const used = [
    ...Object.values(roles).flat(),
    ...run.escalate,
    ...Object.values(tiers).flatMap((model) => model ?? []),
    ...steps.flatMap(({ models = [] }) => models),
  ];
  const declared = used
    .map(providerOf)
    .flatMap((name) => providers[name]?.models.map(({ id }) => `${name}/${id}`) ?? []);
  return [...new Set([...used, ...declared])];
}
