import { providerOf } from "../../src/core/lookup.ts";
import { splitLevel } from "../../src/core/workers/named-model.ts";
import { distance } from "../../src/profile/parse.ts";
import type { Profile } from "../../src/profile/schema.ts";
import { declaredModels, findModel, type Listing, plainId, priceOf } from "../../src/workers/prices.ts";
import { listedModels, listedProviders } from "./catalogue.ts";
import { provider as claudeCode } from "./claude/access.ts";
import { aliases } from "./claude/prices.ts";

export type Lookup =
  /** `price` says in a few words how its replies are priced, if they are. */
  | { kind: "known"; price?: string }
  /** An id that is merely not listed may be a newer model, so only a misspelt one stops a start. */
  | { kind: "unlisted" | "misspelt"; problem: string };

/** What is known of a model's name without asking its provider. */
export function lookUp(profile: Profile, model: string): Lookup {
  const provider = providerOf(model);
  const written = model.slice(provider.length + 1);
  const settings = profile.providers[provider];
  const isClaude = provider === claudeCode;
  const declared = declaredModels(settings);
  const [id] = declared.some((one) => one.id === written) ? [written] : splitLevel(written);
  const listed = listedModels(isClaude ? "anthropic" : provider.toLowerCase());
  const models = [...declared, ...listed];

  // Pi takes a dated id that it does not list, but only Claude Code takes a cloud's id or `[1m]`.
  const exact = isClaude || !id.includes("[") ? findModel(models, id) : undefined;
  const found = exact ?? (isClaude ? undefined : matching(models, id));
  if (found) return { kind: "known", price: priceText(found.cost ? found : findModel(listed, found.id)) };
  if (isClaude && aliases.includes(plainId(id))) return { kind: "known", price: "priced as the model that replies" };
  if (settings?.pi.models) return { kind: "known", price: `priced by providers.${provider}.pi` };

  if (models.length === 0) {
    const providers = [claudeCode, ...Object.keys(profile.providers), ...listedProviders()];
    const near = nearestOf(provider, providers);
    return settings || distance(provider, near) > 2
      ? { kind: "known" }
      : { kind: "unlisted", problem: `${provider} is not a known provider. Did you mean ${near}/${written}?` };
  }
  const names = [...models.map((one) => one.id), ...(isClaude ? aliases : [])];
  const near = nearestOf(id, names);
  const guess = `Did you mean ${provider}/${near}?`;
  if (!isClaude && settings?.base_url && declared.length > 0 && listed.length === 0)
    return { kind: "misspelt", problem: `${model} is not among providers.${provider}.models. ${guess}` };
  // A gateway or a deployment has names of its own.
  if (settings?.base_url || provider === "azure" || id.startsWith("arn:"))
    if (!isTypoOf(id, near, names)) return { kind: "known" };
  return {
    kind: !settings?.base_url && provider !== "azure" && isTypoOf(id, near, names) ? "misspelt" : "unlisted",
    problem: `${model} is not a known model. ${guess} If it is right, list it in providers.${provider}.models.`,
  };
}

/** As Pi resolves a part of a name: undated ids first, and of those the last in order. */
function matching(models: Listing[], part: string): Listing | undefined {
  const isDated = ({ id }: Listing): number => Number(/-\d{8}$/.test(id));
  return models
    .filter(({ id, name = "" }) => `${id}\n${name}`.toLowerCase().includes(part.toLowerCase()))
    .toSorted((a, b) => isDated(a) - isDated(b) || b.id.localeCompare(a.id))[0];
}

function priceText(model: Listing | undefined): string | undefined {
  const price = priceOf(model);
  return price && `$${price.input} in and $${price.output} out per million tokens`;
}

const nearestOf = (word: string, known: string[]): string =>
  known.map((name) => ({ name, far: distance(plainId(word), name.toLowerCase()) })).sort((a, b) => a.far - b.far)[0]
    ?.name as string;

/** Another version number can be a real model. Other punctuation, or a word that no listed model has, cannot. */
function isTypoOf(id: string, near: string, names: string[]): boolean {
  const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const bare = (name: string): string => plainId(name).replaceAll(/[^a-z\d]/g, "");
  const known = new Set(names.flatMap((name) => wordsOf(name)));
  const hasStrangeWord = wordsOf(plainId(id)).some((word) => !known.has(word));
  const isClose = distance(plainId(id), plainId(near)) <= 2;
  return (bare(id) === bare(near) && plainId(id) !== plainId(near)) || (hasStrangeWord && isClose);
}
