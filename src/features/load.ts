import type { FeatureCommands } from "../api/host.ts";
import type { FeatureRules } from "../core/world.ts";
import type { FeatureEffects } from "../effects/table.ts";
import type { Feature } from "./feature.ts";
import { features } from "./index.ts";

/** One part of each feature that has it, in the order of the list. */
async function load<Module>(part: (feature: Feature) => Promise<Module> | undefined): Promise<Module[]> {
  return Promise.all(features.flatMap((feature) => part(feature) ?? []));
}

export const loadRules = async (): Promise<FeatureRules[]> =>
  (await load((feature) => feature.rules?.())).map(({ rules }) => rules);

export const loadCommands = async (): Promise<FeatureCommands[]> =>
  (await load((feature) => feature.commands?.())).map(({ commands }) => commands);

export const loadEffects = async (): Promise<FeatureEffects[]> =>
  (await load((feature) => feature.effects?.())).map(({ effects }) => effects);
