import { hasIssue } from "../../core/item.ts";
import { baseName } from "../../core/lookup.ts";
import type { EffectContext } from "../../effects/context.ts";
import type { Check, Forge } from "../../forge/forge.ts";
import { openForge } from "../../forge/open.ts";
import type { LandedCommit, RedBase } from "./events.ts";
import { judgeFor, namesOf } from "./verdict.ts";

/** How far back a push is looked for that is red while later ones are still being run. */
const mostPushes = 5;
const mostCommits = 500;

/** Gives the function that journals when the base has turned red after a push of ours, and when it is green again. */
export function baseWatcher(context: EffectContext): () => Promise<void> {
  let followed: { head: string; judge: ReturnType<typeof judgeFor> } | undefined;

  /** A check that was red is waited for, since it may start late, or only on the base. */
  async function followRed(forge: Forge, red: RedBase): Promise<void> {
    const { head, checks } = await readHead(context, forge);
    if (followed?.head !== head) followed = { head, judge: judgeFor(context.project.profile) };
    const usual = forge.missingChecks({ names: red.names, required: false }, checks);
    const verdict = followed.judge({ checks, required: [], usual, isKnown: true }, Date.now());
    if (verdict.state === "green") context.append([{ type: "ci.green", sha: head }]);
    if (verdict.state !== "red" || head === red.sha) return;
    const logs = await forge.failureLogs(head);
    if (context.state.ci.red)
      context.append([{ type: "ci.red", sha: head, names: verdict.names, logs, commits: red.commits }]);
  }

  return async () => {
    const { profile } = context.project;
    const { pushed, ci } = context.state;
    const hasCi = profile.tracker.kind !== "local" && profile.run.ci;
    if (!hasCi && ci.red) context.append([{ type: "ci.ignored", names: [] }]);
    if (!hasCi || !pushed) return;
    const forge = await openForge(profile);
    if (ci.red) return followRed(forge, ci.red);
    followed = undefined;
    await lookForRed(context, forge, pushed);
  };
}

async function lookForRed(context: EffectContext, forge: Forge, pushed: string): Promise<void> {
  const latest = await forge.checks(pushed);
  const { ignored } = context.state.ci;
  const stillIgnored = ignored.filter((name) => !namesOf(latest, "green").includes(name));
  if (stillIgnored.length < ignored.length) context.append([{ type: "ci.ignored", names: stillIgnored }]);
  if (heeded(context, latest).every(({ state }) => state === "green" || state === "skipped")) return;

  let first: { sha: string; names: string[]; commits: LandedCommit[] } | undefined;
  for (const commits of await latestPushes(context)) {
    const { sha } = commits[0] as LandedCommit;
    const checks = heeded(context, sha === pushed ? latest : await forge.checks(sha));
    if (isGreen(checks)) break;
    const names = namesOf(checks, "red");
    if (names.length > 0) first = { sha, names, commits };
  }
  if (!first) return;

  const { sha, names } = first;
  const { head, checks } = await readHead(context, forge);
  const isMended = isGreen(checks) && forge.missingChecks({ names, required: false }, checks).length === 0;
  if (isMended) return void context.append([{ type: "ci.green", sha: head }]);
  const logs = await forge.failureLogs(sha);
  const { items } = context.state;
  const commits = first.commits.filter(({ item }) => items[item] && hasIssue(items[item]));
  context.append([{ type: "ci.red", sha, names, logs, commits }]);
}

/** The commits of each of our latest pushes and merges that the base still has, all from the last. */
async function latestPushes({ state, project }: EffectContext): Promise<LandedCommit[][]> {
  if (!state.branches) return [];
  const landed = new Map(
    Object.values(state.items).flatMap(({ id, landed }) =>
      landed && !landed.place && landed.at > state.ci.greenAt ? [[landed.sha, { item: id, at: landed.at }]] : [],
    ),
  );
  if (landed.size === 0) return [];
  const history = await project.mirror.git([
    "log",
    "--topo-order",
    "--format=%H %s",
    `-${mostCommits}`,
    state.branches.baseSha,
    "--",
  ]);
  const ours = history.split("\n").flatMap((row) => {
    const [sha = "", ...words] = row.split(" ");
    const item = landed.get(sha)?.item;
    return item ? { item, sha, subject: words.join(" ") } : [];
  });
  return [...Map.groupBy(ours, ({ sha }) => landed.get(sha)?.at).values()].slice(0, mostPushes);
}

async function readHead(context: EffectContext, forge: Forge): Promise<{ head: string; checks: Check[] }> {
  const { state, project } = context;
  const branch = await forge.branch(baseName({ state, profile: project.profile }));
  const head = branch?.head ?? (await context.fetch());
  return { head, checks: heeded(context, await forge.checks(head)) };
}

const heeded = ({ state }: EffectContext, checks: Check[]): Check[] =>
  checks.filter(({ name }) => !state.ci.ignored.includes(name));

const isGreen = (checks: Check[]): boolean =>
  checks.some(({ state }) => state === "green") &&
  checks.every(({ state }) => state === "green" || state === "skipped");
