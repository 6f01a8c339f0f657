import { isDeepStrictEqual } from "node:util";
import { itemBranch } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import { wasSent } from "../../git/publish.ts";
import { remoteTip } from "../../git/push.ts";
import { openGitHub } from "../../tracker/github/api.ts";
import { oneAtATime } from "../../turns.ts";
import { readCi } from "./ci.ts";
import type { Pull } from "./events.ts";
import { readRemarks } from "./remarks.ts";
import { type PullData, readPull } from "./requests.ts";

/** Reads of one pull request take turns, so that an older one never overwrites a newer. */
const perItem = oneAtATime();

/** Learns what became of the pull requests while no supervisor ran, and keeps looking. Gives the way to stop. */
export async function watchPulls(context: EffectContext): Promise<() => void> {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  async function round(): Promise<void> {
    await context.inBackground("reading pull requests", () => refreshPulls(context));
    if (!stopped) timer = setTimeout(() => void round(), context.project.profile.tracker.poll);
  }
  await round();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

/** A read that fails is made again in the next round, and a merge never relies on an old one. */
export async function refreshPulls(context: EffectContext): Promise<void> {
  const followed = Object.values(context.state.items).filter(
    ({ pull, status, ownership }) => pull && !pull.merge && status !== "closed" && ownership !== "taken-over",
  );
  const reads = followed.map(({ id }) => refreshPull(context, id));
  // Every read ends before the first failure is passed on, so that rounds do not overlap.
  await Promise.allSettled(reads);
  await Promise.all(reads);
}

/** Journals how an item's pull request stands, if that has changed. */
export function refreshPull(context: EffectContext, id: string): Promise<PullData | undefined> {
  return perItem(() => read(context, id), id);
}

async function read(context: EffectContext, id: string): Promise<PullData | undefined> {
  const { profile } = context.project;
  const item = context.state.items[id];
  if (!item?.pull) return;
  const github = await openGitHub(profile);
  const data = await readPull(github, item.pull.number);
  const pull = pullOf(data, context.state.branches?.base);
  const { published } = item;
  if (pull.state === "open" && published) {
    if (data.head.sha !== published) pull.foreign = await foreignTip(context, id, published);
    if (profile.steps.some(({ name, kind }) => kind === "land" && name === item.step)) {
      const [ci, remarks] = await Promise.all([readCi(github, published), readRemarks(github, pull.number)]);
      Object.assign(pull, { ci, remarks: remarks.filter((remark) => !item.told.includes(remark.id)) });
    }
  }
  const known = context.state.items[id]?.pull;
  if (known?.number === pull.number && !known.merge && !isDeepStrictEqual(known, pull))
    context.append([{ type: "pull.seen", item: id, pull }]);
  return data;
}

export function pullOf(data: PullData, base = data.base.ref): Pull {
  // An open pull request has a merge commit too, which is only a trial. One merged elsewhere has not landed.
  const merge = data.merged_at && data.base.ref === base ? data.merge_commit_sha : null;
  const state = merge ? "merged" : data.state;
  return {
    number: data.number,
    url: data.html_url,
    state,
    head: data.head.sha,
    merge,
    foreign: null,
    ci: null,
    remarks: [],
  };
}

/** GitHub's view of a branch lags behind our own pushes, so git has the last word. */
async function foreignTip(context: EffectContext, id: string, published: string): Promise<string | null> {
  const { mirror } = context.project;
  const tip = await remoteTip(mirror, `refs/heads/${itemBranch(id)}`);
  return tip && tip !== published && !(await wasSent(mirror, id, tip)) ? tip : null;
}
