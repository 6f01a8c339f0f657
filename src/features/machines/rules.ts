import type { Event } from "../../core/events.ts";
import { codeHead, holdsGrant, lastCheck } from "../../core/evidence.ts";
import { attempt } from "../../core/failures.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { isUnderWay, underWay } from "../../core/lookup.ts";
import { moveTo, stopFromOutside, waitsForTurn } from "../../core/steps/moves.ts";
import { suiteRunsElsewhere } from "../../core/train/members.ts";
import { type At, type Decision, type FeatureRules, firstOf, type Rule, start, type World } from "../../core/world.ts";
import type { Profile } from "../../profile/schema.ts";
import { type Claim, schemas } from "./events.ts";
import { reducers } from "./state.ts";

/** Only a tracker that other machines can see needs claims. A dry run can push none, and lands nothing. */
export const needsClaim = ({ tracker }: Profile, item: Item): boolean =>
  tracker.kind !== "local" && !tracker.dry_run && hasIssue(item);

/** Renews every claim that we hold, whatever its item is doing, and ends it once the item has closed. */
const keepClaims: Rule = (world) =>
  firstOf(world.items, (item) => {
    const { claim } = item;
    if (!claim || !needsClaim(world.profile, item) || (world.only ?? item.id) !== item.id) return [];
    if (item.ownership === "taken-over") return afterLoss(item, claim);
    return claim.ours ? keep(world, item, claim) : [];
  });

export const rules: FeatureRules = {
  ...reducers,
  schemas,
  first: [keepClaims],
  inCommand: [keepClaims],
  needs: ({ profile }, item) => needsClaim(profile, item) && Boolean(item.claim?.ours),
  expectsPushes: ({ open, now }) =>
    open.some(({ claim, issue }) => issue.open && claim?.state === "held" && !claim.ours && claim.expires > now),
  beforeStep: (at) =>
    skipToLanding(at) ?? (at.item.status === "queued" ? undefined : (unclaimed(at) ?? unpublished(at))),
  // Only what can start now is claimed, which leaves the rest of the backlog to other supervisors.
  beforeStart: (at, decision) => (typeof decision === "string" ? elsewhere(at.item) : unclaimed(at)),

  describe(event, { items }) {
    if (event.type !== "claim.seen" || !event.claim.ours || items[event.item]?.claim?.ours) return;
    return [event.item, event.inherited?.tree ? "claimed, with the work that was published" : "claimed"];
  },
};

function keep(world: World, item: Item, claim: Claim): Event[] {
  if (underWay(world.state, "lease").some((effect) => effect.issue === item.id)) return [];
  const ending = item.landed || !item.issue.open ? "finish" : "release";
  if (item.status === "closed") return attempt(world, { kind: "lease", issue: item.id, action: ending });
  const renewal = claim.expires - (2 * world.profile.tracker.lease) / 3;
  return world.due(renewal) ? attempt(world, { kind: "lease", issue: item.id, action: "renew" }) : [];
}

function afterLoss(item: Item, { holder }: Claim): Event[] {
  if (item.status === "closed" || item.landed) return [];
  const reason = `its claim was lost${holder ? ` to supervisor ${holder}` : ""}, so nothing lands from here; its work is kept`;
  if (item.status !== "stopped") return stopFromOutside({ item }, reason);
  return item.issue.open ? [] : [{ type: "item.closed", item: item.id, reason }];
}

/** The claim's last holder may have landed the item and died before it closed the issue. */
function skipToLanding(at: At): Decision | undefined {
  const { world, item, step } = at;
  if (!item.landed || !item.claim) return;
  const { steps } = world.profile;
  const landing = steps.slice(steps.indexOf(step) + 1).find(({ kind }) => kind === "land");
  return landing && moveTo(at, landing.name);
}

/** What stands between an item and its next move, as far as its claim goes. */
function unclaimed({ world, item }: At): Decision | undefined {
  const { state, profile, now, due } = world;
  const { claim } = item;
  if (!needsClaim(profile, item) || item.landed) return;
  // After a sleep or an outage, nothing moves until the claim is known to have lasted.
  if (claim?.ours) return claim.expires > now ? undefined : start({ kind: "claim", item: item.id });
  // One at a time, because the slot that is free now is free for one item only.
  if (isUnderWay(state, "claim")) return elsewhere(item) ?? waitsForTurn;
  if (claim) {
    // A claim may be released, or its issue reopened, at any time.
    const lookAgain = claim.seenAt + Math.min(profile.tracker.lease / 3, 300_000);
    const expires = claim.state === "held" && claim.expires > claim.seenAt ? claim.expires : Infinity;
    if (!due(Math.min(lookAgain, expires))) return elsewhere(item) ?? "waits to try for its claim again";
  }
  return start({ kind: "claim", item: item.id });
}

/** Who else has the item, if anybody has. */
function elsewhere({ id, claim }: Item): string | undefined {
  if (!claim || claim.ours || claim.state === "released") return;
  if (claim.state === "held")
    return `claimed by supervisor ${claim.holder} until ${new Date(claim.expires).toISOString()}`;
  return claim.leftOpen
    ? `supervisor ${claim.holder} landed part of it; \`pipeline start ${id}\` does the rest`
    : `its issue was closed under the claim of supervisor ${claim.holder}`;
}

/**
 * Publishes work for whoever may have to carry on. A push can leak a key or start a workflow, so the guards must have
 * seen the commit first. Red tests do not matter. Where CI runs our branches, it is given only reviewed work.
 */
function unpublished({ world, item, step }: At): Decision | undefined {
  if (!needsClaim(world.profile, item) || suiteRunsElsewhere(world.profile)) return;
  const change = item.tree?.change;
  const sha = codeHead(item.tree);
  if (!item.claim?.ours || !change || !sha || sha === item.published || item.landed || step.kind === "land") return;
  const run = item.checks[change.head];
  if (!run || (run.failure !== null && lastCheck(run) === "ready")) return;
  if (run.holds.length > 0 && !item.approved.includes(holdsGrant(change.patch))) return;
  return start({ kind: "publish", item: item.id, sha });
}
