import type { Step } from "../../profile/steps.ts";
import { type At, type Decision, start } from "../world.ts";
import { agentStep } from "./agent.ts";
import { checksStep } from "./checks.ts";
import { closeStep } from "./close.ts";
import { landStep, syncStep } from "./land.ts";
import { fail, ok, unapproved, whyNothingStarts } from "./moves.ts";
import { showOutput } from "./outputs.ts";
import { reviewStep } from "./review.ts";
import { splitStep } from "./split.ts";
import { freeTree } from "./trees.ts";

/** What each kind of step does. A rule is asked again after every event, and finds its place from the item's stepRun. */
export const stepRules: Record<Step["kind"], (at: At) => Decision> = {
  agent: agentStep,
  review: reviewStep,
  checks: checksStep,
  script: scriptStep,
  manual: manualStep,
  split: splitStep,
  sync: syncStep,
  land: landStep,
  close: closeStep,
};

function scriptStep(at: At): Decision {
  const { world, item, step } = at;
  const result = item.stepRun.results.script;
  if (result?.ok) return ok(at, result.output);
  if (result) return fail(at, `the script of ${step.name} failed`, { kind: "step", text: result.output });
  return (
    whyNothingStarts(world) ??
    start({ kind: "script", item: item.id, step: step.name, tree: freeTree(world.state, "script") })
  );
}

function manualStep(at: At): Decision {
  const { item, step } = at;
  const shown = step.inputs.map((name) => item.outputs[name]).map((value) => `\n\n${showOutput(value)}`);
  const text = `Approve ${step.name}?${shown.join("")}`;
  // An item that starts here has its step run only once it has moved.
  if (!item.step) return [];
  return (
    unapproved(at, { kind: "approval", grants: `${step.name} ${item.stepRun.id}`, text, yes: "approve" }) ?? ok(at)
  );
}
