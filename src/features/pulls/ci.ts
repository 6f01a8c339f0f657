import type { ExpectedChecks, Forge } from "../../forge/forge.ts";
import type { Ci } from "./events.ts";

/** Sums up a commit's checks by the worst of them. */
export async function readCi(forge: Forge, sha: string, expected: ExpectedChecks): Promise<Ci> {
  const checks = await forge.checks(sha);
  const missing = forge.missingChecks(expected, checks);
  const lacks = missing.length > 0 && { missing: { names: missing, required: expected.required } };
  // A cancelled run says nothing about the code, so a coder could do nothing with it.
  const results = checks.map(({ name, state }) =>
    state === "cancelled" ? { name: `${name} (cancelled; run it again)`, state: "pending" } : { name, state },
  );
  for (const state of ["red", "pending", "green"] as const) {
    const names = results.filter((result) => result.state === state).map(({ name }) => name);
    if (names.length > 0) return { sha, state, names: names.toSorted(), ...lacks };
  }
  return { sha, state: "none", names: [], ...lacks };
}
