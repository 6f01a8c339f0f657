import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Branches } from "../../core/events.ts";
import { greenChecks } from "../../core/evidence.ts";
import { type Item, landedHead } from "../../core/item.ts";
import { usageOf } from "../../core/lookup.ts";
import { proofLine } from "../../core/proof.ts";
import { dollars } from "../../core/usage.ts";
import type { EffectContext } from "../../effects/context.ts";
import { messageOf, Outage, Refusal } from "../../errors.ts";
import { readJson, writeWhole } from "../../files.ts";
import { openForge } from "../../forge/open.ts";
import { withoutMentionsOrKeywords } from "../../forge/text.ts";
import { fields } from "../../git/git.ts";
import { pushToOtherUrls, send } from "../../git/push.ts";
import { archivedItems } from "../../journal/archive.ts";
import { capped } from "../../limits.ts";
import type { Parsed } from "../commands.ts";
import { type Host, supervisorOf } from "../host.ts";
import type { Promotion } from "../shapes.ts";
import { plural } from "../text.ts";

/** Shows what the base has over the default branch or, with `apply`, fast-forwards that branch to it. */
export async function promote(host: Host, { apply, seen }: Parsed<"promote">): Promise<Promotion> {
  const { context } = supervisorOf(host);
  await context.fetch();
  const branches = context.state.branches as Branches;
  const shown = await promotionOf(host, context, branches);
  // A dry run and its `--apply` are two calls, so what the first showed is kept for the second.
  const lastShown = join(host.paths.state, "promote.json");
  if (!apply) {
    if (shown.commits.length > 0) writeWhole(lastShown, JSON.stringify(shown.seen));
    else rmSync(lastShown, { force: true });
    return shown;
  }
  if (shown.commits.length === 0) return shown;
  if (shown.obstacle) throw new Refusal(`Nothing was promoted. ${shown.obstacle}`);
  const [baseSha, defaultSha] = (seen ?? readJson<string>(lastShown) ?? shown.seen).split(" ");
  if (baseSha !== branches.baseSha) throw moved(branches.base);
  if (defaultSha !== branches.defaultSha) throw moved(branches.default);

  const { profile } = context.project;
  const isProtected = host.tracker.forge && (await (await openForge(profile)).branch(branches.default))?.protected;
  const result = isProtected ? await openPull(context, branches, shown) : await push(context, branches, shown);
  rmSync(lastShown, { force: true });
  return { ...shown, ...result };
}

const moved = (branch: string): Refusal =>
  new Refusal(`Nothing was promoted: ${branch} has moved since you looked. \`pipeline promote\` shows how it stands.`);

async function promotionOf(host: Host, context: EffectContext, branches: Branches): Promise<Promotion> {
  const { base, default: main, baseSha, defaultSha, ahead } = branches;
  const range = ["log", "-z", "--reverse", "--format=%H %s", `${defaultSha}..${baseSha}`];
  const rows = ahead > 0 ? await fields(context.project.mirror.git(range)) : [];
  const items = rows.length > 0 ? [...archivedItems(host, 1), ...Object.values(host.state.items)] : [];
  const bySha = new Map(items.map((item) => [item.landed?.sha, item]));
  const commits = rows.map((row) => {
    const sha = row.slice(0, baseSha.length);
    const item = bySha.get(sha);
    const costUsd = usageOf(item).usd;
    return { sha, subject: row.slice(sha.length + 1), item: item?.id ?? null, costUsd, proof: proofOf(item) };
  });
  const costUsd = commits.reduce((sum, commit) => sum + commit.costUsd, 0);
  const outcome =
    commits.length > 0
      ? `${base} has ${plural(commits.length, "commit")} over ${main}, for ${dollars(costUsd)}`
      : `Nothing to promote: ${base === main ? `work lands on ${main} itself` : `${base} has no change that ${main} lacks`}`;
  const obstacle = commits.length > 0 ? obstacleTo(context, branches) : null;
  return { outcome, seen: `${baseSha} ${defaultSha}`, commits, costUsd, obstacle, pull: null };
}

function proofOf(item: Item | undefined): string | null {
  const run = item?.checks[landedHead(item) ?? ""];
  if (!item || !run) return item ? "the whole suite passed" : null;
  const review = item.verdicts.findLast(({ verdict }) => verdict === "READY");
  return [
    `green: ${greenChecks(run).join(", ")}`,
    proofLine(run),
    review && `READY from ${review.model}`,
    item.ownEdit && "with your edit",
    item.revertedBy && `reverted by #${item.revertedBy}`,
  ]
    .filter(Boolean)
    .join("; ");
}

function obstacleTo({ project }: EffectContext, { base, default: main, behind, merge }: Branches): string | null {
  const { self, url, fetchUrl } = project.mirror.remote;
  if (self) return `There is no remote, and ${main} in your checkout is never touched. Merge it yourself: ${merge}`;
  if (url !== fetchUrl && project.mirror.remote.name !== null)
    return `${base} is on a fork. Open a pull request from it, or merge it yourself: ${merge}`;
  if (behind === 0) return null;
  return `${main} has moved: it has ${plural(behind, "commit")} that ${base} lacks. A running supervisor merges those into ${base} and checks the result. Promote after that.`;
}

type Result = Partial<Promotion>;

/** The default branch gets the very commit that was checked, and only if it has not moved. */
async function push(context: EffectContext, branches: Branches, { commits }: Promotion): Promise<Result> {
  const { mirror } = context.project;
  const { default: main, baseSha, defaultSha } = branches;
  const update = { ref: `refs/heads/${main}`, to: baseSha };
  try {
    await send(mirror, [update]);
  } catch (error) {
    if (error instanceof Outage) throw error;
    await context.fetch();
    if (context.state.branches?.defaultSha !== defaultSha) throw moved(main);
    throw new Refusal(`Nothing was promoted: the remote refuses the push to ${main}.\n${messageOf(error)}`);
  }
  await context.inBackground("fetching", context.fetch);
  await context.inBackground("pushing to the other push URLs", () => pushToOtherUrls(mirror, update));
  return { outcome: `${main} is at ${baseSha.slice(0, 10)}, with ${plural(commits.length, "new commit")}` };
}

async function openPull({ project }: EffectContext, branches: Branches, shown: Promotion): Promise<Result> {
  const { base, default: main } = branches;
  const forge = await openForge(project.profile);
  const rows = shown.commits.map(({ sha, subject, proof }) => `- ${sha} ${subject}${proof ? `\n  ${proof}` : ""}`);
  const body = capped(withoutMentionsOrKeywords(`${shown.outcome}.\n\n${rows.join("\n")}`), 60_000);
  const pull = await forge.openPull({
    head: base,
    base: main,
    title: `Merge ${base} into ${main}`,
    body,
    draft: false,
  });
  if (!pull) throw new Refusal("No pull request was opened, since tracker.dry_run is set.");
  // It may be one that an earlier call opened, for fewer commits.
  await forge.markPullReady(pull.number, body);
  return { outcome: `${main} is protected, so merge this pull request: ${pull.url}`, pull: pull.url };
}
