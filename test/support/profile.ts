import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { profileSchema } from "../../src/profile/schema.ts";
import { withDefaults } from "../../src/profile/steps.ts";

export const lean = parse(readFileSync(new URL("../../projects/lean.toml", import.meta.url), "utf8")).steps;

/** A profile with no file behind it, for rules that run in the test's own process. */
export function profileOf(settings) {
  const written = profileSchema.parse({
    project: { name: "simulated" },
    checks: { test: "true" },
    roles: { coder: ["far/big"], reviewer: ["far/big"] },
    steps: lean,
    ...settings,
  });
  return { ...written, root: "/", repository: "/", workdir: ".", steps: withDefaults(written.steps) };
}
