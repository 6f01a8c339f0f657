import { join } from "node:path";
import type { Change, CheckRun } from "../core/evidence.ts";
import { hasIssue, hasLandedBefore, type Item } from "../core/item.ts";
import { overlay } from "../git/overlay.ts";
import { submodulesAt } from "../git/submodules.ts";
import { checkOut } from "../git/trees.ts";
import type { Ran } from "../jail/run.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { inspect } from "./guards.ts";
import { leftOut } from "./left-out.ts";
import {
  type CheckContext,
  judge,
  logged,
  type Outcome,
  passed,
  runHere,
  runOnCleanTree,
  skipped,
} from "./one-check.ts";
import { unready } from "./ready.ts";
import { type Proof, proofFor } from "./red-on-base.ts";
import { matcher } from "./setup.ts";

export type CheckRequest = {
  item: Item;
  base: string;
  change: Change;
  tree: string;
  /** A person has approved its holds, so the checks run on the commit as it is. */
  approved: boolean;
  /** The base has passed these checks already. */
  baseGreen: boolean;
};

type Step = [name: string, run: () => Promise<Outcome | undefined>];

/** Runs the checks on a commit, in a tree of the supervisor's own, and stops at the first red. */
export async function runChecks(project: Project, request: CheckRequest, signal: AbortSignal): Promise<CheckRun> {
  const { item, base, change, tree, approved } = request;
  const { holds, judged } = isNewWork(item)
    ? await inspect(project, base, change.head)
    : { holds: [], judged: change.head };
  if (approved || !isNewWork(item)) await submodulesAt(project.mirror, change.head, { approved: true });
  const sha = approved ? change.head : judged;
  const context: CheckContext = {
    project,
    tree,
    // Code that needs a file from outside the repository must not pass, since it lands without it.
    sha: (item.tree && (await outsideFilesOf(project)?.codeOnly(project.mirror, item.tree, sha))) ?? sha,
    logs: join(project.paths.logs(item.id), change.head.slice(0, 10)),
    signal,
  };
  const run: CheckRun = {
    sha: change.head,
    exact: sha === change.head,
    holds,
    rungs: [],
    failure: null,
    baseRed: false,
  };

  for (const [name, check] of checksFor(context, request)) {
    const outcome = await check();
    signal.throwIfAborted();
    if (outcome) run.rungs.push(logged(context, name, outcome));
    if (item.tree?.leftOut && name !== "ready" && outcome?.output !== undefined) {
      const made = await leftOut(project, tree, context.sha);
      run.outputs = item.tree.leftOut.filter((path) => made.includes(path) || run.outputs?.includes(path));
    }
    if (outcome?.failure) return { ...run, failure: outcome.failure, baseRed: outcome.baseRed ?? false };
  }
  return run;
}

/** The guards do not apply to a merge of the maintainer's own commits, nor to a patch that has landed before. */
const isNewWork = (item: Item): boolean => hasIssue(item) && !hasLandedBefore(item);

function checksFor(context: CheckContext, { item, base, change, baseGreen }: CheckRequest): Step[] {
  const { project, tree, sha } = context;
  const { setup = "", test, rungs, require_tests } = project.profile.checks;
  const code = item.tree?.code ?? { base, head: change.head };
  const unprovenBase = baseGreen || !hasIssue(item) ? null : code.base;
  const command = async (run: string): Promise<Outcome> =>
    judge(context, run, await runHere(context, run), (at) => runOnCleanTree(context, at, run), unprovenBase);
  let proof: Proof = { excuse: `excused: it ${hasIssue(item) ? "has landed before" : "merges the default branch"}` };

  const ready = async (): Promise<Outcome | undefined> => {
    if (!isNewWork(item)) return;
    const began = Date.now();
    const [problems, found] = await Promise.all([
      unready(project, item.issue, base, change.head),
      proofFor(project, item.issue, code.base, code.head ?? code.base),
    ]);
    proof = found;
    if (require_tests && "untested" in proof)
      problems.push("the source changes, but no test does, and this project requires one");
    const failure = problems.map((problem) => `- ${problem}`).join("\n") || undefined;
    return { result: failure ? "red" : "green", ms: Date.now() - began, note: null, output: failure, failure };
  };
  const setUp = async (): Promise<Outcome | undefined> => {
    const ran = await runOnCleanTree(context, sha);
    return ran && judge(context, setup, ran, (at) => runOnCleanTree(context, at), unprovenBase);
  };
  const extra = rungs.map(
    ({ name, run, paths }, index): Step => [
      name,
      async () => {
        // The first starts on a clean tree. Later ones keep what the earlier built, but no change to a tracked file.
        await (index === 0 ? runOnCleanTree(context, sha) : checkOut(project, tree, sha));
        const covers = matcher(paths);
        return paths.length === 0 || change.files.some((file) => covers(file))
          ? command(run)
          : skipped("the change touches none of its paths");
      },
    ],
  );
  return [
    ["ready", ready],
    ["setup", setUp],
    ["tests", () => command(test)],
    ["red on base", () => redOnBase(context, code.base, proof)],
    ...extra,
  ];
}

/** A test that passes without the change proves nothing about it. */
async function redOnBase(context: CheckContext, base: string, proof: Proof): Promise<Outcome> {
  if ("excuse" in proof) return skipped(proof.excuse);
  const { project, sha } = context;
  const { files, command, mayPass } = proof;
  if (command !== project.profile.checks.test) {
    const again = (at: string): Promise<Ran | undefined> => runOnCleanTree(context, at, command);
    const onBranch = await judge(context, command, await runHere(context, command), again, null);
    if (onBranch.failure) return onBranch;
  }
  const setup = await runOnCleanTree(context, await overlay(project.mirror, base, sha, files));
  if (!passed(setup)) return skipped("excused: set-up fails on the base");
  const ran = await runHere(context, command);
  const { ms, output } = ran;
  if (!passed(ran)) return { result: "green", ms, output, note: null };
  if (mayPass)
    return { result: "skipped", ms, output, note: `excused: its tests pass on the base too, but ${mayPass}` };
  const failure = `The new and changed tests (${files.join(", ")}) pass on the base too, without your change, so they prove nothing about it. Add a test that fails without the change.`;
  return { result: "red", ms, output, note: null, failure };
}
