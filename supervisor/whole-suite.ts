import { readFileSync } from "node:fs";
import { cleanTree } from "../src/checks/clean-tree.ts";
import { excerpt } from "../src/checks/excerpt.ts";
import type { Outcome } from "../src/checks/one-check.ts";
import type { WholeRequest } from "../src/checks/whole.ts";
import { setUp, wholeChecks } from "../src/checks/whole.ts";
import { isHoldsGrant, type WholeResult } from "../src/core/evidence.ts";
import { checkInputs, trainInputs } from "../src/core/inputs.ts";
import type { Item } from "../src/core/item.ts";
import { hasIssue } from "../src/core/item.ts";
import { gateName, isScheduled, suiteRunsElsewhere } from "../src/core/train/members.ts";
import { Refusal } from "../src/errors.ts";
import { writeWhole } from "../src/files.ts";
import { exportCommit } from "../src/git/export.ts";
import { submodulesAt } from "../src/git/submodules.ts";
import { checkOut } from "../src/git/trees.ts";
import type { Ran } from "../src/jail/run.ts";
import type { Part } from "../src/profile/gate.ts";
import { redact, secretsOf } from "../src/profile/keys.ts";
import type { Profile } from "../src/profile/schema.ts";
import { featureRules } from "../src/rules.ts";
import type { Context } from "./context.ts";
import { runFiles } from "./jobs/files.ts";
import { jobFolder } from "./jobs/jobs.ts";

// Runs the whole suite on a commit: here, on an ssh host, or wherever a feature has it run.

export type SuiteRun = Omit<WholeRequest, "mayLoseTests"> & {
  /** The effect that it is run for. */
  id: string;
  sha: string;
  tree: string;
  /** The items whose changes the commit holds. */
  items: Item[];
  /** Whether a scheduled train's own parts follow. */
  withParts?: true;
};

type Checks = AsyncGenerator<[string, Outcome]>;

export async function runWholeSuite(context: Context, run: SuiteRun, signal: AbortSignal): Promise<WholeResult> {
  const { project } = context;
  const { profile } = project;
  const { sha, upTo, only } = run;
  const { log } = runFiles(jobFolder(context, gateName), run.id);
  const result: WholeResult = { sha, part: null, failure: null, log: null, inputs: trainInputs(profile), cached: true };
  const isOnHost = isScheduled(profile) && run.withParts && profile.gate.host;
  let printed = "";
  for await (const [name, outcome] of isOnHost
    ? runParts(context, run, allParts(profile), signal)
    : runHereFirst(context, run, signal)) {
    signal.throwIfAborted();
    printed += redact(`--- ${name} ---\n${outcome.output ?? outcome.failure ?? ""}\n`, secretsOf(profile));
    writeWhole(log, printed);
    const { tests, flaky } = outcome.proof ?? result;
    Object.assign(result, { log, tests, flaky });
    if (name !== setUp && outcome.result !== "skipped") delete result.cached;
    if (outcome.failure) return { ...result, part: name, failure: outcome.failure, failedFiles: outcome.failedFiles };
  }
  // A search that runs the tests, where there is no other check, has left nothing out.
  const isAll = upTo === "tests" && !only && profile.checks.rungs.length + profile.gate.parts.length === 0;
  return upTo === null || isAll ? { ...result, complete: true } : result;
}

async function* runHereFirst(context: Context, run: SuiteRun, signal: AbortSignal): Checks {
  const { project } = context;
  const { profile, mirror } = project;
  const { id, sha, tree, items, upTo } = run;
  const { commands } = checkInputs({ profile, features: featureRules }, items[0] as Item);
  // Tests may go missing only if every item is allowed to remove some. Otherwise the run is red, and the train is split.
  const mayLoseTests = items.every((item) => !hasIssue(item) || item.approved.some(isHoldsGrant));
  // Each item's own checks have guarded its submodules.
  await submodulesAt(mirror, sha, { approved: true });
  const isPart = profile.gate.parts.some(({ name }) => name === upTo);

  yield* wholeChecks({ project, tree, sha, logs: "", inputs: commands, signal }, { ...run, mayLoseTests });
  if (suiteRunsElsewhere(profile) && (upTo === null || upTo === "tests"))
    yield ["tests", await runElsewhere(context, { id, sha }, signal)];
  if (run.withParts && isScheduled(profile) && (upTo === null || isPart))
    yield* runParts(context, run, profile.gate.parts, signal);
}

/** The tests have not run here, so without an answer nothing may count as green. */
async function runElsewhere(
  context: Context,
  run: Pick<SuiteRun, "id" | "sha">,
  signal: AbortSignal,
): Promise<Outcome> {
  for (const feature of context.features) {
    const outcome = await feature.runSuite?.(context, run, signal);
    if (outcome) return outcome;
  }
  throw new Refusal(`Nothing ran the whole suite for checks.on = "${context.project.profile.checks.on}".`);
}

function allParts({ checks: { setup, test, rungs, timeout }, gate }: Profile): Part[] {
  const own = [...(setup ? [{ name: setUp, run: setup }] : []), { name: "tests", run: test }, ...rungs];
  return [...own.map(({ name, run }) => ({ name, run, timeout })), ...gate.parts];
}

/** A part keeps what those before it built. If one is red, all run once more, since it may be flaky. */
async function* runParts(context: Context, run: SuiteRun, all: Part[], signal: AbortSignal): Checks {
  const parts = all.slice(0, all.findLastIndex(({ name }) => name === run.upTo) + 1 || undefined);
  for (const effect of [run.id, `${run.id}_again`]) {
    let isRed = false;
    for (const [index, part] of parts.entries()) {
      const ran = await runPart(context, run, { effect, part: index }, part, signal);
      isRed = ran.exitCode !== 0;
      const failure = isRed && effect !== run.id ? `\`${part.run}\` failed:\n\n${excerpt(ran)}` : undefined;
      yield [part.name, { result: failure ? "red" : "green", ms: ran.ms, note: null, output: ran.output, failure }];
      if (isRed) break;
    }
    if (!isRed) return;
  }
}

async function runPart(
  context: Context,
  { sha, tree: local }: SuiteRun,
  place: { effect: string; part: number },
  { run, timeout }: Part,
  signal: AbortSignal,
): Promise<Ran> {
  const { project } = context;
  const { host } = project.profile.gate;
  const tree = host ? `${local}-copy` : local;
  async function prepare(): Promise<void> {
    if (host && place.part === 0) await exportCommit(project, tree, sha);
    else if (!host) await (place.part === 0 ? cleanTree(project, tree, sha, signal) : checkOut(project, tree, sha));
  }
  const command = { ...place, window: local, logs: gateName, run, timeout, host, jail: "checks" as const };
  const { status, timedOut, log } = await context.runCommand(
    { ...command, tree, prepare, variables: { CI: "true" } },
    signal,
  );
  const output = readFileSync(log as string, "utf8").replaceAll("\r\n", "\n");
  return { exitCode: status, timedOut, output, ms: timeout };
}
