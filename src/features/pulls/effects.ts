import { setTimeout as sleep } from "node:timers/promises";
import { baseName, get } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import { type EffectTable, type FeatureEffects, stopItem } from "../../effects/table.ts";
import { messageOf, Outage } from "../../errors.ts";
import { commit } from "../../git/commits.ts";
import { hasStatus, openGitHub } from "../../tracker/github/api.ts";
import { failureLogs } from "./ci.ts";
import type { Pull } from "./events.ts";
import { ciPasses } from "./merge.ts";
import { describeProtection } from "./protection.ts";
import { openPull, type PullData, presentPull, squashPull } from "./requests.ts";
import { pullOf, refreshPull, watchPulls } from "./watch.ts";

/** Each reads GitHub before it writes, so each can run again. */
const table: EffectTable<"seed" | "draft" | "present" | "ci-logs" | "merge"> = {
  seed: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item }) {
      const tip = await context.fetch();
      return { sha: await commit(context.project.mirror, `${tip}^{tree}`, [tip], `Start on #${item}\n`) };
    },
  },

  draft: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item }) {
      const { profile, mirror } = context.project;
      const tip = await context.fetch();
      const base = baseName({ state: context.state, profile });
      // Makes the base if it is missing.
      if (base !== context.state.branches?.default) await mirror.push(tip, tip);
      const data = await openPull(await openGitHub(profile), get(context.state.items, item), base);
      context.append([{ type: "pull.seen", item, pull: pullOf(data) }]);
      return null;
    },
  },

  present: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item: id, sha }) {
      const item = get(context.state.items, id);
      if (item.pull) await presentPull(await openGitHub(context.project.profile), item, item.pull.number);
      await refreshPull(context, id);
      return { sha };
    },
  },

  "ci-logs": {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item, sha }) {
      await refreshPull(context, item);
      return { sha, text: await failureLogs(await openGitHub(context.project.profile), sha) };
    },
  },

  merge: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    run: async (context, { item, sha, onto }) => ({ refusal: await merge(context, item, sha, onto) }),
  },
};

export const effects: FeatureEffects = {
  table,
  watch: watchPulls,
  proofs: (profile, base): Record<string, () => Promise<string>> =>
    profile.run.land === "pull-request" ? { "branch protection": () => describeProtection(profile, base) } : {},
};

/** Relies on nothing that was read earlier: the head, CI and reviews are read again, and the base last of all. */
async function merge(context: EffectContext, id: string, sha: string, onto: string): Promise<string | null> {
  const { profile, mirror } = context.project;
  const data = await settled(context, id);
  const pull = get(context.state.items, id).pull as Pull;
  if (!data || pull.state !== "open" || pull.foreign || pull.remarks.length > 0) return null;
  if (pull.head !== sha || !ciPasses(profile, pull.ci, sha))
    throw new Outage(`pull request #${pull.number} changed just before its merge`);
  const base = baseName({ state: context.state, profile });
  if (data.base.ref !== base) return `pull request #${pull.number} now goes to another branch than ${base}`;
  const [github, message] = await Promise.all([openGitHub(profile), mirror.git(["log", "-1", "--format=%B", sha])]);
  await context.confirmOwnership(id);
  if (!(await context.confirmEvidence([id])) || (await context.fetch()) !== onto) return null;
  const refuses = `branch protection on ${base} refuses the merge`;
  // GitHub lets an admin through without being asked to, so the profile's choice is kept here.
  if (!profile.run.merge_as_admin) {
    if (data.mergeable === null) throw new Outage(`GitHub has yet to say whether #${pull.number} can be merged`);
    if (data.mergeable_state === "blocked")
      return `${refuses}: a required review or check is missing. With run.merge_as_admin, an admin passes it.`;
  }
  try {
    const made = await squashPull(github, pull.number, sha, message);
    context.append([{ type: "pull.seen", item: id, pull: { ...pull, state: "merged", merge: made } }]);
  } catch (error) {
    if (!hasStatus(error, 403, 405, 409, 422)) throw error;
    if ((await context.fetch()) !== onto) return null;
    const said = messageOf(error);
    if (hasStatus(error, 409) || /branch was modified/i.test(said)) throw new Outage(said);
    return `${/protect|rule|requir|review|authorized/i.test(said) ? refuses : "GitHub refuses the merge"}: ${said}`;
  }
  // The merge has happened, whether or not these work.
  await context.inBackground("noting a merge for other machines", () => context.confirmOwnership(id));
  await context.inBackground("fetching", context.fetch);
  return null;
}

/** GitHub works out whether a pull request can be merged only once it is asked, and takes a moment. */
async function settled(context: EffectContext, id: string): Promise<PullData | undefined> {
  for (let delay = 100; ; delay *= 2) {
    const data = await refreshPull(context, id);
    if (data?.state !== "open" || data.mergeable !== null || delay > 5000) return data;
    await sleep(delay);
  }
}
