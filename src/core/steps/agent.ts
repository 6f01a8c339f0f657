import { type At, type Decision, start } from "../world.ts";
import { fail, moveTo, ok, stop } from "./moves.ts";
import { showOutput } from "./outputs.ts";
import { isReviewedEdit } from "./review.ts";
import { locateThenAssign } from "./scout.ts";

/** One agent's turn. Its `done` only hands the work over: later steps decide what that is worth. */
export function agentStep(at: At): Decision {
  const { item, step } = at;
  const ending = item.stepRun.endings[step.name];
  // No model is paid to go over a person's own edit, unless something sent it here with a note.
  if (!ending && !item.note && !item.landed && isReviewedEdit(item)) return moveTo(at, step.on_ok);
  if (!ending || ending.kind === "verdict") return locateThenAssign(at);
  if (ending.kind === "stopped") return stop(at, `${step.name}: ${ending.reason}`);
  if (ending.kind === "unfinished") {
    const text = [
      "The last attempt ended without a call to `done`.",
      item.note?.kind !== "unfinished" && item.note?.text,
    ];
    return fail(at, ending.reason, { kind: "unfinished", text: text.filter(Boolean).join("\n\n") });
  }
  if (step.writes && !item.stepRun.results.collect) return start({ kind: "collect", item: item.id });
  const output = ending.result ?? ending.summary;
  if (!step.post || item.stepRun.results.resolve) return ok(at, output);
  return start({ kind: "resolve", item: item.id, text: `## ${step.name}\n\n${showOutput(output)}`, close: false });
}
