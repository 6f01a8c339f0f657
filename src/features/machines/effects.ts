import type { Item } from "../../core/item.ts";
import { get, itemBranch } from "../../core/lookup.ts";
import { lasting } from "../../core/usage.ts";
import type { EffectContext } from "../../effects/context.ts";
import { type Commits, type EffectTable, type FeatureEffects, stopItem } from "../../effects/table.ts";
import { Refusal } from "../../errors.ts";
import { openForge } from "../../forge/open.ts";
import { publishedWork, unpublish } from "../../git/publish.ts";
import { pushToOtherUrls } from "../../git/push.ts";
import { shortHash } from "../../paths.ts";
import { type ClaimRecord, type Claims, openClaims } from "./claims.ts";
import type { Inherited } from "./events.ts";
import { needsClaim } from "./rules.ts";

// Each of these reads the claim before it swaps it, so a second run finds what the first one did.
const table: EffectTable<"claim" | "lease"> = {
  claim: {
    mustFinish: true,
    recover: "run-again",
    onFailure: stopItem,
    async run(context, { item: id }) {
      const item = get(context.state.items, id);
      const claims = claimsOf(context);
      if (item.claim?.ours) return see(context, id, await claims.renew(id));
      const record = await claims.take(id, (last) => isWanted(context, item, last));
      if (!claims.isOurs(record)) return see(context, id, record);
      const lease = lasting(context.project.profile.tracker.lease);
      await show(
        context,
        id,
        record,
        `Claimed by supervisor \`${claims.holder}\`, on a lease of ${lease} that it renews.`,
      );
      return see(context, id, record, await inheritance(context, item, record));
    },
  },

  lease: {
    mustFinish: true,
    inCommand: true,
    recover: "run-again",
    onFailure: { kind: "tell-person", every: 60_000 },
    async run(context, { issue: id, action }) {
      const { project, state } = context;
      const { issue, landed, published } = get(state.items, id);
      const claims = claimsOf(context);
      const changes = {
        renew: {},
        release: { state: "released" },
        finish: { state: "finished", leftOpen: issue.open },
      } as const;
      const record = await claims.renew(id, changes[action]);
      const ended = record?.holder === claims.holder && record.state !== "held";
      if (ended && action === "release")
        await show(context, id, record, `Released by supervisor \`${claims.holder}\`.`);
      if (ended && landed && published) {
        await context.inBackground("removing the branch of landed work", async () =>
          pushToOtherUrls(project.mirror, await unpublish(project.mirror, id, published)),
        );
      }
      return see(context, id, record);
    },
  },
};

export const effects: FeatureEffects = { table, push: pushClaimed, confirmOwnership: proveClaim };

/** Moves the base and the items' claims in one atomic push, so that nothing lands on a claim that was lost. */
async function pushClaimed(context: EffectContext, commits: Commits, onto: string): Promise<boolean | undefined> {
  const { project, state } = context;
  const claimed = commits.filter(({ item }) => needsClaim(project.profile, get(state.items, item)));
  if (claimed.length === 0) return;
  const landings = claimed.map(({ item, sha }) => ({
    item,
    sha,
    residue: get(state.items, item).done?.residue ?? null,
  }));
  const { pushed, records } = await claimsOf(context).land(landings, onto, commits.at(-1)?.sha as string);
  // A landing that was made before the claim went must be recorded as one, not stopped.
  for (const [index, record] of records.entries())
    if (!pushed || claimsOf(context).isOurs(record)) see(context, landings[index]?.item as string, record);
  return pushed;
}

/**
 * Renews the claim, for a landing that git cannot tie to it. Refuses if it is no longer ours.
 * It notes the pull request that may be merged from now on, for whoever may have to close the issue.
 */
async function proveClaim(context: EffectContext, id: string, pull?: number): Promise<void> {
  const item = get(context.state.items, id);
  if (!needsClaim(context.project.profile, item)) return;
  const claims = claimsOf(context);
  const record = await claims.renew(id, pull ? { pull: { number: pull, residue: item.done?.residue ?? null } } : {});
  see(context, id, record);
  if (!claims.isOurs(record)) throw new Refusal(`#${id} is no longer claimed by this supervisor`);
}

const claimsOf = ({ project: { mirror, paths, profile } }: EffectContext): Claims =>
  openClaims(mirror, paths.state, profile.tracker.lease);

function see(context: EffectContext, item: string, record: ClaimRecord | null, inherited?: Inherited): null {
  const claim = {
    holder: record?.holder ?? null,
    state: record?.state ?? "released",
    expires: record ? Date.parse(record.expires) : 0,
    leftOpen: record?.leftOpen ?? false,
    ours: claimsOf(context).isOurs(record),
  };
  context.append([{ type: "claim.seen", item, claim, inherited }]);
  return null;
}

const show = (
  { tracker }: EffectContext,
  id: string,
  { holder, since, state }: ClaimRecord,
  text: string,
): Promise<void> => tracker.note(id, { key: shortHash(`${holder} ${since} ${state}`), text, close: false });

/** A list of issues may be stale, so one that somebody has worked on is read by itself. */
async function isWanted({ project }: EffectContext, item: Item, last: ClaimRecord): Promise<boolean> {
  if (last.leftOpen && !item.picked) return false;
  const forge = await openForge(project.profile);
  return (await forge.issue(Number(item.id)))?.open ?? false;
}

/** What the last holder left. An item with work of its own keeps that, and does not overwrite the other's. */
async function inheritance(context: EffectContext, item: Item, record: ClaimRecord): Promise<Inherited | undefined> {
  const { follows } = record;
  const landed = record.landed ?? (await mergedSince(context, record));
  if (follows === "nothing" || (follows === "unfinished" && item.tree?.change && !landed)) return;
  const { sha, tree } = await publishedWork(context.project.mirror, itemBranch(item.id), await context.fetch());
  return { published: sha, tree: follows === "unfinished" && !landed && !item.tree ? tree : null, landed };
}

/** The landing that an earlier holder's pull request has made, which that holder may not have lived to see. */
async function mergedSince(context: EffectContext, { pull }: ClaimRecord): Promise<ClaimRecord["landed"]> {
  if (!pull) return;
  const { merge, base } = await (await openForge(context.project.profile)).pull(pull.number);
  await context.fetch();
  return merge && base === context.state.branches?.base ? { sha: merge, residue: pull.residue } : undefined;
}
