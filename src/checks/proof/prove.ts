import type { Hold } from "../../core/evidence.ts";
import type { Issue } from "../../core/issue.ts";
import { oldTestsCheck } from "../../core/proof.ts";
import { readEdits } from "../guards/edits.ts";
import type { CheckContext, Outcome } from "../one-check.ts";
import { type OwnTests, redOnBase } from "../red-on-base.ts";
import { commandFor, onlyNamed } from "../tests/only.ts";
import { checkEmptiedFunctions } from "./mutation.ts";
import { oldTests } from "./old-tests.ts";
import { isRunnable, relatedFiles } from "./related.ts";
import { filesOf } from "./results.ts";
import { checkForFlakes } from "./steady.ts";
import { addedTests, type Suite } from "./suite.ts";

/** `isApproved` is set if the run has protected files that a person has let through. */
export type Guards = { weakened: Hold[]; isApproved: boolean };

/** The proof may take about as long as the suite did, or this long if that is quicker. */
const leastTime = 10_000;

/** The checks that judge a change by what its tests do. The first two use the tree as the suite has left it. */
export async function* proveByRunning(
  context: CheckContext,
  suite: Suite,
  change: Guards & { base: string; issue: Issue; own: OwnTests },
): AsyncGenerator<[string, Outcome]> {
  const { base, own } = change;
  const { edits } = await readEdits(context.project.mirror, base, context.sha);
  const time = Math.max(suite.run.ms, leastTime);
  const added = addedTests(suite);
  let focused = suite.command;

  if (added.length > 0 || "files" in own) {
    const files = [
      ...new Set([...filesOf(added), ...(await relatedFiles(context, edits, isRunnable(suite.run.tests)))]),
    ];
    const command = files.length > 0 ? await commandFor(context, suite.run.runners, files) : undefined;
    const related = command ?? suite.command;
    const [steadiness, focus] = await checkForFlakes(context, suite, onlyNamed(related, added), 0.3 * time);
    focused = focus.command === suite.command ? suite.command : related;
    yield ["steady", steadiness];
    const isExcused = "files" in own ? Boolean(own.mayPass) : !own.isInline;
    yield [
      "emptied functions",
      await checkEmptiedFunctions(context, suite, { edits, focus, related: focused, time: 0.35 * time, isExcused }),
    ];
  }
  yield [oldTestsCheck, await oldTests(context, { ...change, suite, edits })];
  yield ["red on base", await redOnBase(context, base, own, { command: focused, added })];
}
