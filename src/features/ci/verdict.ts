import { lasting } from "../../core/usage.ts";
import type { Check } from "../../forge/forge.ts";
import type { Profile } from "../../profile/schema.ts";

/** One look at a commit's checks. */
export type Reading = {
  checks: Check[];
  /** The checks that have not reported and must, and those that might never: a deployment runs only on the base. */
  required: string[];
  usual: string[];
  /** Whether anything says which checks to expect. */
  isKnown: boolean;
};

export type Verdict =
  | { state: "waiting" }
  | { state: "red"; names: string[] }
  | { state: "green"; names: string[]; without: string[] }
  | { state: "lost"; why: string };

/** A job that needs another appears only after that one has ended. This is long enough for it to appear. */
const longestGap = 30_000;

export const namesOf = (checks: Check[], wanted: Check["state"]): string[] =>
  checks.flatMap(({ name, state }) => (state === wanted ? name : [])).toSorted();

/** Gives the function that judges one commit's readings, in their order. */
export function judgeFor({ run, checks: { timeout } }: Profile): (reading: Reading, now: number) => Verdict {
  const gap = Math.min(longestGap, run.ci_wait);
  let began: number | undefined;
  let last = { seen: "", at: 0 };

  return ({ checks, required, usual, isKnown }, now) => {
    const seen = JSON.stringify(checks.map(({ name, state }) => `${state} ${name}`).toSorted());
    began ??= now;
    if (seen !== last.seen) last = { seen, at: now };
    const quiet = now - last.at;
    const waiting: Verdict = { state: "waiting" };
    const lost = (names: string[], what: string): Verdict => ({ state: "lost", why: `${names.join(", ")} ${what}` });

    const red = namesOf(checks, "red");
    if (red.length > 0) return { state: "red", names: red };
    const pending = namesOf(checks, "pending");
    if (pending.length > 0)
      return quiet < timeout ? waiting : lost(pending, `gave no result in ${lasting(timeout)} (checks.timeout)`);
    const cancelled = namesOf(checks, "cancelled");
    if (cancelled.length > 0) return lost(cancelled, "was cancelled");

    const names = namesOf(checks, "green");
    const mayYetReport = now - began < run.ci_wait || quiet < gap;
    const inTime = `in ${lasting(run.ci_wait)} (run.ci_wait). \`pipeline doctor\` says whether a workflow runs`;
    if (required.length > 0) return mayYetReport ? waiting : lost(required, `did not report ${inTime}`);
    if (names.length === 0) return mayYetReport ? waiting : lost(["no check"], `ran ${inTime}`);
    const isEarly = usual.length > 0 ? mayYetReport : isKnown ? quiet === 0 : quiet < gap;
    return isEarly ? waiting : { state: "green", names, without: usual };
  };
}
