import { setTimeout as sleep } from "node:timers/promises";
import { baseName, get, itemBranch } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import { keepPolling } from "../../effects/poll.ts";
import { type EffectTable, type FeatureEffects, stopItem } from "../../effects/table.ts";
import { Outage } from "../../errors.ts";
import type { PullRequest } from "../../forge/forge.ts";
import { openForge } from "../../forge/open.ts";
import { commit } from "../../git/commits.ts";
import { messageAt } from "../../git/git.ts";
import { bodyOf, evidence, titleOf } from "./body.ts";
import { proofs } from "./doctor.ts";
import type { Pull } from "./events.ts";
import { ciPasses } from "./merge.ts";
import { pullOf, refreshPull, refreshPulls } from "./watch.ts";

/** Each reads the forge before it writes, so each can run again. */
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
      const known = get(context.state.items, item);
      const text = { title: titleOf(known), body: bodyOf(known, "Work has started.") };
      const forge = await openForge(profile);
      // The profile allows no dry run with pull requests.
      const data = (await forge.openPull({ head: itemBranch(item), base, draft: true, ...text })) as PullRequest;
      context.append([{ type: "pull.seen", item, pull: pullOf(data) }]);
      return null;
    },
  },

  present: {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item: id, sha }) {
      const item = get(context.state.items, id);
      const forge = await openForge(context.project.profile);
      if (item.pull) {
        // Once it is ready, a person or the forge may merge it while this machine is dead.
        await context.confirmOwnership(id, item.pull.number);
        await forge.markPullReady(item.pull.number, bodyOf(item, evidence(item)));
      }
      await refreshPull(context, id);
      return { sha };
    },
  },

  "ci-logs": {
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item, sha }) {
      await refreshPull(context, item);
      return { sha, text: await (await openForge(context.project.profile)).failureLogs(sha) };
    },
  },

  merge: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    run: (context, { item, sha, onto }) => merge(context, item, sha, onto),
  },
};

export const effects: FeatureEffects = {
  table,
  watch: (context) => keepPolling(context, "reading pull requests", () => refreshPulls(context)),
  proofs,
};

type Result = { refusal: string | null; queued?: boolean };

/** Relies on nothing that was read earlier: the head, CI and reviews are read again, and the base last of all. */
async function merge(context: EffectContext, id: string, sha: string, onto: string): Promise<Result> {
  const { profile, mirror } = context.project;
  const noRefusal = { refusal: null };
  const data = await settled(context, id);
  const item = get(context.state.items, id);
  const pull = item.pull as Pull;
  if (pull.hold === "queue") return { refusal: null, queued: true };
  if (!data || pull.state !== "open" || pull.foreign || pull.remarks.length > 0 || pull.hold) return noRefusal;
  if (pull.head !== sha || !ciPasses(profile, item, pull.ci, sha))
    throw new Outage(`pull request #${pull.number} changed just before its merge`);
  const base = baseName({ state: context.state, profile });
  if (data.base !== base) return { refusal: `pull request #${pull.number} now goes to another branch than ${base}` };
  const [forge, message] = await Promise.all([openForge(profile), messageAt(mirror.git, sha)]);
  await context.confirmOwnership(id, pull.number);
  if (!(await context.confirmEvidence([id])) || (await context.fetch()) !== onto) return noRefusal;
  const asAdmin = profile.run.merge_as_admin;
  // A forge may let an admin through without being asked to, so no merge is tried before it has said what is missing.
  if (!data.settled && !asAdmin) throw new Outage(`${forge.name} has yet to say whether #${pull.number} can be merged`);

  const outcome = await forge.merge(pull.number, { sha, message, asAdmin });
  if (outcome.kind === "merged") {
    context.append([{ type: "pull.seen", item: id, pull: { ...pull, state: "merged", merge: outcome.sha } }]);
    // The merge has happened, whether or not this works.
    await context.inBackground("fetching", context.fetch);
    return noRefusal;
  }
  if (outcome.kind === "queued" || outcome.kind === "waits") {
    await refreshPull(context, id, { mayBeQueued: true });
    return { refusal: null, queued: outcome.kind === "queued" };
  }
  if ((await context.fetch()) !== onto) return noRefusal;
  if (outcome.kind === "try-again") throw new Outage(`${forge.name} cannot merge #${pull.number} yet: ${outcome.said}`);
  const byProtection = /protect|rule|requir|review|authorized/i.test(outcome.said);
  return {
    refusal: `${byProtection ? `branch protection on ${base}` : forge.name} refuses the merge: ${outcome.said}`,
  };
}

/** A forge takes a moment to work out whether a pull request can be merged, and may begin only once it is asked. */
async function settled(context: EffectContext, id: string): Promise<PullRequest | undefined> {
  for (let delay = 100; ; delay *= 2) {
    const data = await refreshPull(context, id, { mayBeQueued: true });
    if (!data?.open || data.settled || delay > 5000) return data;
    await sleep(delay);
  }
}
