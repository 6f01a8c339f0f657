import type { Commands } from "../cli/program.ts";
import type { View } from "../views/model.ts";

/**
 * An optional part of the program. Every command loads these, so what they import must be light: no zod and no git.
 */
export type Feature = {
  name: string;
  /** Its sections and actions, for every front end. */
  view?: Partial<View>;
  /** Its commands on the command line. */
  cli?: Commands;
};
