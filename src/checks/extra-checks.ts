import { checkOut } from "../git/trees.ts";
import type { Profile } from "../profile/schema.ts";
import { matcher } from "./matcher.ts";
import { type CheckContext, judgeRun, type Outcome, runHere, runOnCleanTree, skipped } from "./one-check.ts";
import { storedRun, storeRun } from "./proof/store.ts";

// The profile's further checks, which run after the tests.

type Further = Profile["checks"]["rungs"];

export const appliesTo =
  (files: string[]) =>
  ({ paths }: Further[number]): boolean => {
    const covers = matcher(paths);
    return paths.length === 0 || files.some((file) => covers(file));
  };

const keyOf = (checks: Further): string => `checks ${checks.map(({ name }) => name).join()}`;

export const havePassed = async (context: CheckContext, checks: Further): Promise<boolean> =>
  checks.length === 0 || (await storedRun(context, context.sha, keyOf(checks))) !== undefined;

/** Runs those that apply, in order. The caller stops at a red one. A red one is tried on `base` too, if that is given. */
export async function* runExtraChecks(
  context: CheckContext,
  checks: Further,
  applies: (check: Further[number]) => boolean,
  base: string | null,
): AsyncGenerator<[string, Outcome]> {
  const { project, tree, sha } = context;
  let isFirst = true;
  for (const check of checks) {
    const { name, run } = check;
    if (!applies(check)) {
      yield [name, skipped("the change touches none of its paths")];
      continue;
    }
    // The first starts on a clean tree. Later ones keep what the earlier built, but no change to a tracked file.
    await (isFirst ? runOnCleanTree(context, sha) : checkOut(project, tree, sha));
    isFirst = false;
    yield [
      name,
      await judgeRun(context, run, await runHere(context, run), (at) => runOnCleanTree(context, at, run), base),
    ];
  }
  if (!isFirst) await storeRun(context, sha, keyOf(checks.filter(applies)), { runners: [], ms: 0 });
}
