import { join } from "node:path";
import { paragraphs } from "../briefs/prompts.ts";
import type { Change, CheckInputs, CheckRun } from "../core/evidence.ts";
import { hasIssue, hasLandedBefore, type Item } from "../core/item.ts";
import { messageCheck } from "../core/items/message.ts";
import { ignorePrograms } from "../git/scripts.ts";
import { submodulesAt } from "../git/submodules.ts";
import { inTree } from "../git/trees.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { appliesTo, runExtraChecks } from "./extra-checks.ts";
import { inspect } from "./guards.ts";
import { leftOut } from "./left-out.ts";
import { checkMessage } from "./message.ts";
import { type CheckContext, checkSetup, logged, type Outcome, skipped } from "./one-check.ts";
import { type Guards, proveByRunning } from "./proof/prove.ts";
import { runSuite } from "./proof/suite.ts";
import { problemsBeforeRunning } from "./ready.ts";
import { type OwnTests, ownTestsOf, redOnBase } from "./red-on-base.ts";
import { testsFor } from "./scope.ts";

export type CheckRequest = {
  item: Item;
  base: string;
  change: Change;
  tree: string;
  inputs: CheckInputs;
  /** A person has approved its holds, so the checks run on the commit as it is. */
  approved: boolean;
  /** The base has passed these checks already. */
  baseGreen: boolean;
};

/** Runs the checks on a commit, in a tree of the supervisor's own, and stops at the first red. */
export async function runChecks(project: Project, request: CheckRequest, signal: AbortSignal): Promise<CheckRun> {
  const { item, base, change, tree, approved, inputs } = request;
  const { holds, weakened, refused, judged } = isNewWork(item)
    ? await inspect(project, base, change.head)
    : { holds: [], weakened: [], refused: [], judged: change.head };
  if (approved || !isNewWork(item)) await submodulesAt(project.mirror, change.head, { approved: true });
  const sha = approved ? change.head : judged;
  const context: CheckContext = {
    project,
    tree,
    // Code that needs a file from outside the repository must not pass, since it lands without it.
    sha: (item.tree && (await outsideFilesOf(project)?.codeOnly(project.mirror, item.tree, sha))) ?? sha,
    logs: join(project.paths.logs(item.id), change.head.slice(0, 10)),
    inputs: inputs.commands,
    signal,
  };
  const exact = sha === change.head;
  const run: CheckRun = { sha: change.head, inputs, exact, holds, rungs: [], failure: null, baseRed: false };
  let testHolds = weakened;

  for await (const [name, outcome] of checksOf(context, request, refused, {
    weakened,
    isApproved: judged !== sha,
  })) {
    signal.throwIfAborted();
    if (!outcome) continue;
    const result = logged(context, name, outcome);
    run.rungs.push(result);
    testHolds = outcome.holds ?? testHolds;
    if (outcome.partial) run.partial = true;
    if (outcome.changed?.length) run.changed = outcome.changed;
    if (outcome.proof) run.proof = { ...run.proof, ...outcome.proof };
    if (item.tree?.leftOut && name !== "ready" && name !== messageCheck && outcome.output !== undefined) {
      await inTree(project, tree, ignorePrograms);
      const made = await leftOut(project, tree, context.sha);
      run.outputs = item.tree.leftOut.filter((path) => made.includes(path) || run.outputs?.includes(path));
    }
    if (!outcome.failure) continue;
    run.failure = paragraphs(outcome.failure, name !== "ready" && result.log && `The whole log: ${result.log}`);
    run.baseRed = outcome.baseRed ?? false;
    break;
  }
  run.holds = [...holds, ...testHolds];
  // If approval is needed anyway, it covers the changed tests too, so that there is no second request after the review.
  if (run.changed && run.holds.length > 0 && judged === change.head) {
    run.holds.push(...run.changed);
    delete run.changed;
  }
  return run;
}

/** The guards do not apply to a merge of the maintainer's own commits, nor to a patch that has landed before. */
const isNewWork = (item: Item): boolean => hasIssue(item) && !hasLandedBefore(item);

type Checks = AsyncGenerator<[name: string, outcome: Outcome | undefined]>;

/** A check starts only when the caller asks for it, so the caller can stop at the first failure. */
async function* checksOf(context: CheckContext, request: CheckRequest, refused: string[], guards: Guards): Checks {
  const { project } = context;
  const { item, change, baseGreen } = request;
  const { test, rungs, require_tests } = project.profile.checks;
  const code = item.tree?.code ?? { base: request.base, head: change.head };
  const base = { sha: code.base, isGreen: baseGreen || !hasIssue(item) };
  const unprovenBase = base.isGreen ? null : base.sha;

  let own: OwnTests = { excuse: `excused: it ${hasIssue(item) ? "has landed before" : "merges the default branch"}` };
  if (isNewWork(item)) {
    const began = Date.now();
    const [others, found] = await Promise.all([
      problemsBeforeRunning(project, item.issue, request.base, change.head),
      ownTestsOf(project, item.issue, code.base, code.head ?? code.base),
    ]);
    const problems = [...refused, ...others].slice(0, 50);
    own = found;
    if (require_tests && "untested" in own)
      problems.push("the source changes, but no test does, and this project requires one");
    const failure = problems.map((problem) => `- ${problem}`).join("\n") || undefined;
    yield [
      "ready",
      { result: failure ? "red" : "green", ms: Date.now() - began, note: null, output: failure, failure },
    ];
  }

  if (isNewWork(item)) yield [messageCheck, await checkMessage(project, change.head, context.signal)];
  yield ["setup", await checkSetup(context, unprovenBase)];

  const commands = await testsFor(context, base.sha);
  const partial = commands?.command === test ? undefined : true;
  const [outcome, suite] = commands
    ? await runSuite(context, base, commands, { withBase: isNewWork(item) })
    : [skipped("no test concerns it; the whole suite runs before it lands")];
  yield ["tests", { ...outcome, partial }];
  if (suite && isNewWork(item))
    yield* proveByRunning(context, suite, { ...guards, base: base.sha, issue: item.issue, own });
  else if (commands || "excuse" in own)
    yield ["red on base", await redOnBase(context, base.sha, own, partial && commands)];
  yield* runExtraChecks(context, rungs, appliesTo(change.files), unprovenBase);
}
