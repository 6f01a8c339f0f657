import { isDeepStrictEqual } from "node:util";
import { itemBranch, stepOf } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import type { ExpectedChecks, Forge, PullRequest } from "../../forge/forge.ts";
import { openForge } from "../../forge/open.ts";
import { wasSent } from "../../git/publish.ts";
import { remoteTip } from "../../git/push.ts";
import { oneAtATime } from "../../one-at-a-time.ts";
import { readCi } from "./ci.ts";
import type { Pull } from "./events.ts";
import { ciPasses } from "./merge.ts";

type Options = {
  /** The checks expected on each base, which the reads of one round share. */
  expected?: Map<string, Promise<ExpectedChecks>>;
  /** Asks about the merge queue, even if the pull request was not last seen in it. */
  mayBeQueued?: boolean;
};

/** Reads of one pull request take turns, so that an older one never overwrites a newer. */
const perItem = oneAtATime();

/** A read that fails is made again in the next round, and a merge never relies on an old one. */
export async function refreshPulls(context: EffectContext): Promise<void> {
  const followed = Object.values(context.state.items).filter(
    ({ pull, status, ownership }) => pull && !pull.merge && status !== "closed" && ownership !== "taken-over",
  );
  const expected: Options["expected"] = new Map();
  const reads = followed.map(({ id }) => refreshPull(context, id, { expected }));
  // Every read ends before the first failure is passed on, so that rounds do not overlap.
  await Promise.allSettled(reads);
  await Promise.all(reads);
}

/** Journals how an item's pull request stands, if that has changed. */
export function refreshPull(
  context: EffectContext,
  id: string,
  options: Options = {},
): Promise<PullRequest | undefined> {
  return perItem(() => read(context, id, options), id);
}

async function read(context: EffectContext, id: string, options: Options): Promise<PullRequest | undefined> {
  const { expected = new Map<string, Promise<ExpectedChecks>>(), mayBeQueued } = options;
  const { profile } = context.project;
  const item = context.state.items[id];
  if (!item?.pull) return;
  const forge = await openForge(profile);
  const data = await forge.pull(item.pull.number);
  const pull = pullOf(data, context.state.branches?.base);
  const { published } = item;
  if (pull.state === "open" && published) {
    if (data.head !== published) pull.foreign = await foreignTip(context, id, published);
    if (stepOf(profile, item)?.kind === "land") {
      const checks = expected.get(data.base) ?? forge.expectedChecks(data.base, profile.run);
      expected.set(data.base, checks);
      const [ci, remarks] = await Promise.all([
        checks.then((names) => readCi(forge, published, names)),
        readRemarks(forge, pull.number),
      ]);
      Object.assign(pull, { ci, remarks: remarks.filter((remark) => !item.passedOn.includes(remark.id)) });
      const mayMerge = !profile.run.merge_as_admin && ciPasses(profile, item, ci, published);
      const queued = (mayBeQueued || item.pull.hold === "queue") && (await forge.isQueued(pull.number));
      const hold = queued ? "queue" : mayMerge && (await forge.obstacle(pull.number));
      if (hold) pull.hold = hold;
    }
  }
  const known = context.state.items[id]?.pull;
  if (known?.number === pull.number && !known.merge && !isDeepStrictEqual(known, pull))
    context.append([{ type: "pull.seen", item: id, pull }]);
  return data;
}

const readRemarks = async (forge: Forge, number: number): Promise<Pull["remarks"]> =>
  (await forge.reviewRemarks(number)).map(({ id, author, place, text }) => ({
    id,
    text: `${author}${place ? ` on ${place}` : ""}: ${text}`,
  }));

export function pullOf(data: PullRequest, base = data.base): Pull {
  const { number, url, head } = data;
  // One that was merged elsewhere has not landed.
  const merge = data.base === base ? data.merge : null;
  const unmerged = data.open ? "open" : "closed";
  return { number, url, state: merge ? "merged" : unmerged, head, merge, foreign: null, ci: null, remarks: [] };
}

/** The forge's view of a branch lags behind our own pushes, so git has the last word. */
async function foreignTip(context: EffectContext, id: string, published: string): Promise<string | null> {
  const { mirror } = context.project;
  const tip = await remoteTip(mirror, `refs/heads/${itemBranch(id)}`);
  return tip && tip !== published && !(await wasSent(mirror, id, tip)) ? tip : null;
}
