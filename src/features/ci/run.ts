import { setTimeout as sleep } from "node:timers/promises";
import { type Outcome, skipped } from "../../checks/one-check.ts";
import { codeHead } from "../../core/evidence.ts";
import { baseName } from "../../core/lookup.ts";
import { lasting } from "../../core/usage.ts";
import type { EffectContext } from "../../effects/context.ts";
import { Outage, Refusal } from "../../errors.ts";
import type { ExpectedChecks } from "../../forge/forge.ts";
import { openForge } from "../../forge/open.ts";
import { remoteTip, send } from "../../git/push.ts";
import type { Profile } from "../../profile/schema.ts";
import { mayGoToCi } from "./reviewed.ts";
import { isWanted } from "./state.ts";
import { judgeFor, namesOf, type Reading, type Verdict } from "./verdict.ts";

type Run = { id: string; sha: string };
type Ended = Exclude<Verdict, { state: "waiting" }>;

/** Each run has a branch of its own under this, so pushing a commit once more starts CI once more. */
export const branchFolder = "pipeline/ci";

/** Has the forge's CI run a commit, unless it has already, and waits for the result. */
export async function runOnCi(context: EffectContext, run: Run, signal: AbortSignal): Promise<Outcome | undefined> {
  const { profile } = context.project;
  if (profile.checks.on !== "ci") return;
  const began = Date.now();
  const { sha } = run;
  const { outdated, isNew } = await begin(context, run, signal);
  const { verdict, logs } = await follow(context, sha, outdated, signal);
  if (verdict.state === "lost") {
    context.append([{ type: "ci.lost", sha, why: verdict.why }]);
    throw new Outage(`CI has no result for ${sha.slice(0, 7)}: ${verdict.why}`);
  }
  const ms = Date.now() - began;
  const said = `CI is ${verdict.state} on ${verdict.names.join(", ")}.`;
  if (verdict.state === "red") return { result: "red", ms, note: null, failure: `${said}\n\n${logs}` };
  // The missing check may be the only one that runs the tests.
  if (verdict.without.length > 0)
    throw new Refusal(
      `${verdict.without.join(", ")} ran on the base, but did not report on ${sha.slice(0, 7)} in ${lasting(profile.run.ci_wait)}. Have it run for ${branchFolder}/**, or list it in run.ci_optional, and retry.`,
    );
  return { ...(isNew ? { result: "green", ms, note: null } : skipped("CI has run it already")), output: said };
}

/** Pushes the commit if CI has to start on it. `outdated` are the checks that an earlier run left cancelled. */
async function begin(
  context: EffectContext,
  { id, sha }: Run,
  signal: AbortSignal,
): Promise<{ outdated: string[]; isNew: boolean }> {
  const { profile, mirror } = context.project;
  const branch = `${branchFolder}/${sha.slice(0, 10)}-${id}`;
  const ref = `refs/heads/${branch}`;
  const isRecorded = branch in context.state.ci.branches;
  if (isRecorded && (await remoteTip(mirror, ref)) === sha) return { outdated: [], isNew: false };

  const tip = await context.fetch();
  const checks = await (await openForge(profile)).checks(sha);
  const outdated = namesOf(checks, "cancelled");
  const isOnBase = await mirror.contains(tip, sha);
  const { state } = context;
  const earlier = state.ci.commits.find((known) => known.sha === sha);
  const hasResults = (earlier || isOnBase) && checks.some((check) => check.state !== "skipped");
  const isRunning = Object.values(state.ci.branches).some(
    (other) => other.sha === sha && other.run !== id && isWanted(state, other.run),
  );
  const hasEnded = namesOf(checks, "red").length > 0;
  const isUsable = hasEnded || (outdated.length === 0 && !earlier?.lost);
  if (isRunning || (hasResults && isUsable)) return { outdated, isNew: false };

  await refuseUnreviewed(context, sha, tip);
  signal.throwIfAborted();
  if (!isRecorded) context.append([{ type: "ci.asked", run: id, sha, branch }]);
  await send(mirror, [{ ref, to: sha }]);
  return { outdated, isNew: true };
}

/** The rules ask only for reviewed work. This proves it from git, for each commit that the push would add. */
async function refuseUnreviewed(context: EffectContext, sha: string, tip: string): Promise<void> {
  const { profile, mirror } = context.project;
  const added = await mirror.git(["rev-list", sha, "--not", tip, context.state.branches?.defaultSha ?? tip]);
  const { items, train } = context.state;
  const links = train.round?.chain?.links ?? [];
  const reviewed = Object.values(items)
    .filter((item) => mayGoToCi(profile, item))
    .flatMap(({ id, tree }) => [codeHead(tree), links.find(({ item }) => item === id)?.sha]);
  const unreviewed = added.split("\n").find((commit) => commit && !reviewed.includes(commit));
  // An item may have just lost its review, and then leaves the train.
  if (unreviewed) throw new Outage(`${unreviewed.slice(0, 7)} is not reviewed and approved, so it was not sent to CI`);
}

/** The run goes on while it cannot be read. So a failed read only shows in `status`, until that has lasted a run's time. */
async function follow(
  context: EffectContext,
  sha: string,
  outdated: string[],
  signal: AbortSignal,
): Promise<{ verdict: Ended; logs: string }> {
  const judge = judgeFor(context.project.profile);
  const awaited = new Set(outdated);
  async function ifEnded(): Promise<{ verdict: Ended; logs: string } | undefined> {
    const verdict = judge(await read(context, sha, awaited), Date.now());
    if (verdict.state === "waiting") return;
    const logs = verdict.state === "red" ? await (await openForge(context.project.profile)).failureLogs(sha) : "";
    return { verdict, logs };
  }
  for (let failures = 0; ; ) {
    const { tracker, checks } = context.project.profile;
    const reading = ifEnded();
    await context.inBackground("reading CI", () => reading);
    signal.throwIfAborted();
    try {
      const ended = await reading;
      if (ended) return ended;
      failures = 0;
    } catch (error) {
      if (++failures * tracker.poll >= checks.timeout) throw error;
    }
    await sleep(tracker.poll, undefined, { signal });
  }
}

/** A check is `awaited` until the new run has replaced what the cancelled one left. */
async function read({ state, project }: EffectContext, sha: string, awaited: Set<string>): Promise<Reading> {
  const { profile } = project;
  const forge = await openForge(profile);
  const [all, expected] = await Promise.all([forge.checks(sha), expectedOn(profile, baseName({ state, profile }))]);
  for (const check of all) if (check.state !== "cancelled") awaited.delete(check.name);
  const checks = all.filter(({ name }) => !awaited.has(name));
  const missing = forge.missingChecks(expected, all);
  return {
    checks,
    required: [...awaited, ...(expected.required ? missing : [])],
    usual: expected.required ? [] : missing,
    isKnown: expected.names.length > 0,
  };
}

/** The checks that a train waits for. The base is made by its first landing, so until then they are the default branch's. */
export async function expectedOn(profile: Profile, base: string): Promise<ExpectedChecks> {
  const forge = await openForge(profile);
  const source = (await forge.branch(base)) ? base : (await forge.repository()).default_branch;
  return forge.expectedChecks(source, profile.run);
}
