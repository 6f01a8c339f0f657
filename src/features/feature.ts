import type { FeatureCommands } from "../api/host.ts";
import type { Commands } from "../cli/program.ts";
import type { FeatureRules } from "../core/world.ts";
import type { FeatureEffects } from "../effects/table.ts";
import type { View } from "../views/model.ts";

/**
 * An optional part of the program. Every command loads these, so what they import must be light: no zod and no git.
 */
export type Feature = {
  name: string;
  /** Its events, its share of the state and its rules. These are pure. */
  rules?(): Promise<{ rules: FeatureRules }>;
  /** What it does to the world. */
  effects?(): Promise<{ effects: FeatureEffects }>;
  /** Its rows of the command table, and its fields of `status`. */
  commands?(): Promise<{ commands: FeatureCommands }>;
  /** Its sections and actions, for every front end. */
  view?: Partial<View>;
  /** Its commands on the command line. */
  cli?: Commands;
};
