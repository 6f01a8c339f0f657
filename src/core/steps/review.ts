import type { Profile } from "../../profile/schema.ts";
import type { Step } from "../../profile/steps.ts";
import { deadline } from "../deadlines.ts";
import type { Verdict } from "../evidence.ts";
import { isEdited, issueKey, issueTextOf } from "../inputs.ts";
import type { Item } from "../item.ts";
import { assignmentsOf, currentChecks, firstStep } from "../lookup.ts";
import type { At, Decision } from "../world.ts";
import { assignTask, shadow } from "./assign.ts";
import { mergedFindings } from "./findings.ts";
import { fail, moveTo, ok, retry, stop } from "./moves.ts";

/** How long a verdict is held for the shadow's, so that the agreement rate does not favour quick reviews. */
const shadowsGrace = 300_000;

const tasksOf = ({ name, lenses }: Step): string[] => (lenses.length > 0 ? lenses : [name]);

export function reviewStep(at: At): Decision {
  const { world, item, step } = at;
  if (isReviewedEdit(item)) return moveTo(at, step.on_ok);
  const { endings } = item.stepRun;
  const open = tasksOf(step).filter((task) => !endings[task] && !stands(at, task));
  if (open.length > 0) return assignTasks(at, open);

  const ended = tasksOf(step).flatMap((task) => endings[task] ?? []);
  for (const ending of ended) {
    if (ending.kind === "stopped") return stop(at, `${step.name}: ${ending.reason}`);
    if (ending.kind !== "unfinished") continue;
    const most = world.profile.run.retries;
    return retry(at, { step: step.name, counter: `${step.name} verdict`, most, what: `no verdict: ${ending.reason}` });
  }
  const shadowed = assignmentsOf(world.state, item).some(({ task }) => task === shadow);
  if (shadowed && !world.backedOff(deadline(world, item.verdicts.at(-1)?.at ?? 0, shadowsGrace))) {
    return assignShadow(at) ?? "waits a little for the shadow review";
  }
  const against = tasksOf(step).flatMap((task) => (stands(at, task) ? [] : (latest(item, step, task) ?? [])));
  if (against.length === 0) return ok(at);
  return fail(at, `${step.name} says NOT_READY`, { kind: "review", text: mergedFindings(item, against) });
}

function assignTasks(at: At, tasks: string[]): Decision {
  const { world, item } = at;
  const checks = firstStep(world.profile, "checks");
  const isUnchecked = currentChecks(item)?.failure !== null;
  if (isUnchecked && assignmentsOf(world.state, item).length === 0) return moveTo(at, checks.name);
  const decisions = tasks.map((task) => assignTask(at, task));
  return (
    decisions.find((decision) => typeof decision !== "string" && decision.length > 0) ??
    decisions.find((decision) => typeof decision === "string") ??
    assignShadow(at) ??
    []
  );
}

/** Keeps the shadow reviewer at work, if there is one. Nothing about it can hold the item up for long. */
function assignShadow(at: At): Decision | undefined {
  if (!at.world.profile.roles[shadow] || at.step.lenses.length > 0 || at.item.stepRun.endings[shadow]) return;
  const decision = assignTask({ ...at, step: { ...at.step, role: shadow, models: undefined } }, shadow);
  return typeof decision === "string" || decision.length === 0 ? undefined : decision;
}

/** A lens's READY carries over the fixes that reviews ask for, but over no other change, and never in the last review. */
function stands({ world, item, step }: At, task: string): boolean {
  const verdict = latest(item, step, task);
  return (
    passes(item, step, task) ||
    (carriesOver(world.profile, step) && verdict?.verdict === "READY" && item.verdicts.indexOf(verdict) >= item.voided)
  );
}

const latest = (item: Item, step: Step, task: string): Verdict | undefined =>
  item.verdicts.findLast((verdict) => verdict.step === step.name && verdict.task === task);

const passes = (item: Item, step: Step, task: string): boolean =>
  item.verdicts.findLast((verdict) => verdict.step === step.name && verdict.task === task && isCurrent(item, verdict))
    ?.verdict === "READY";

/** Whether a verdict was given on the item's present patch, and on its issue as that now reads. */
export const isCurrent = (item: Item, { patch, issue }: Verdict): boolean =>
  patch === item.tree?.change?.patch && issue === issueKey(item.workedFrom ?? issueTextOf(item)) && !isEdited(item);

/** Whether each task's latest verdict on the item's present patch is READY. A rebase that leaves the patch as it was keeps them. */
export const readyVerdict = (item: Item, step: Step): boolean =>
  isReviewedEdit(item) || tasksOf(step).every((task) => passes(item, step, task));

/** Whether the present patch is what a person's own edit made. */
export const isOwnEdit = ({ ownEdit, tree }: Item): boolean =>
  ownEdit !== undefined && ownEdit.patch === tree?.change?.patch;

/** A person's edit needs no review if the patch under it had passed one, against the issue as it now reads. */
export const isReviewedEdit = (item: Item): boolean =>
  isOwnEdit(item) && item.ownEdit?.reviewedFor === issueKey(issueTextOf(item));

export const carriesOver = ({ steps }: Profile, step: Step): boolean =>
  step.lenses.length > 0 && step !== steps.findLast(({ kind }) => kind === "review");
