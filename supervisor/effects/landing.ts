import { trainInputs } from "../../src/core/inputs.ts";
import { get } from "../../src/core/lookup.ts";
import { type Commits, stopItem } from "../../src/effects/table.ts";
import { landedRecordOf } from "../../src/git/landed.ts";
import { publish } from "../../src/git/publish.ts";
import { pushToOtherUrls } from "../../src/git/push.ts";
import type { Context, Rows } from "../context.ts";

export const landingRows: Rows<"publish" | "push"> = {
  publish: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    run: async ({ project, state }, { item, sha }) => ({
      foreign: await publish(project.mirror, item, sha, get(state.items, item).published),
    }),
  },

  push: {
    mustFinish: true,
    // Pushing a commit that the base already holds changes nothing, and is reported as pushed.
    recover: "run-again",
    onFailure: stopItem,
    run: async (context, { item, sha, onto }) => ({ pushed: await pushToBase(context, [{ item, sha }], onto) }),
  },
};

/** Moves the base from `onto` to the last of some commits. False if it, or something that must move with it, had moved. */
export async function pushToBase(context: Context, commits: Commits, onto: string, inputs?: string): Promise<boolean> {
  const stands = await context.confirmEvidence(commits.map(({ item }) => item));
  // After a crash, the push may have been made before the inputs changed.
  if (!stands || (inputs && inputs !== trainInputs(context.project.profile)))
    return context.project.mirror.contains(await context.fetch(), commits.at(-1)?.sha as string);
  let pushed: boolean | undefined;
  for (const { push } of context.features) pushed ??= await push?.(context, commits, onto);
  pushed ??= await context.project.mirror.push(commits.at(-1)?.sha as string, onto);
  // The push has happened, whether or not this fetch works.
  await context.inBackground("fetching", context.fetch);
  const ours = commits.filter(({ item }) => pushed && context.state.items[item]?.origin !== "merge");
  await context.inBackground("keeping landed commits", () => landedRecordOf(context.project.mirror).keep(ours));
  const { branches } = context.state;
  if (pushed && branches) {
    // The work has landed, so a push URL that fails is only reported. The next landing brings it up to date.
    const update = { ref: `refs/heads/${branches.base}`, to: branches.baseSha };
    await context.inBackground("pushing to the other push URLs", () => pushToOtherUrls(context.project.mirror, update));
  }
  return pushed;
}
