import type { Profile } from "../../profile/schema.ts";
import type { Step } from "../../profile/steps.ts";
import { mergedFindings } from "../findings.ts";
import type { Item, Verdict } from "../item.ts";
import { assignmentsOf } from "../lookup.ts";
import { type At, type Decision, fail, moveTo, ok, retry, stop } from "./moves.ts";
import { fillSeat, shadow } from "./seats.ts";

/** How long a verdict is held for the shadow's, so that the agreement rate does not favour quick reviews. */
const shadowsGrace = 300_000;

const seatsOf = ({ name, lenses }: Step): string[] => (lenses.length > 0 ? lenses : [name]);

export function reviewStep(at: At): Decision {
  const { world, item, step } = at;
  const { endings } = item.stepRun;
  const open = seatsOf(step).filter((seat) => !endings[seat] && !stands(at, seat));
  if (open.length > 0) return fillSeats(at, open);

  const ended = seatsOf(step).flatMap((seat) => endings[seat] ?? []);
  for (const ending of ended) {
    if (ending.kind === "stopped") return stop(at, `${step.name}: ${ending.reason}`);
    if (ending.kind !== "unfinished") continue;
    const most = world.profile.run.retries;
    return retry(at, { step: step.name, counter: `${step.name} verdict`, most, what: `no verdict: ${ending.reason}` });
  }
  const shadowed = assignmentsOf(world.state, item).some(({ seat }) => seat === shadow);
  if (shadowed && !world.backedOff((item.verdicts.at(-1)?.at ?? 0) + shadowsGrace)) {
    return shadowSeat(at) ?? "waits a little for the shadow review";
  }
  const against = seatsOf(step).flatMap((seat) => (stands(at, seat) ? [] : (latest(item, step, seat) ?? [])));
  if (against.length === 0) return ok(at);
  return fail(at, `${step.name} says NOT_READY`, { kind: "review", text: mergedFindings(item, against) });
}

function fillSeats(at: At, seats: string[]): Decision {
  const { world, item } = at;
  const checks = world.profile.steps.find(({ kind }) => kind === "checks") as Step;
  if (item.checks[item.tree?.change?.head ?? ""]?.failure !== null) return moveTo(at, checks.name);
  const decisions = seats.map((seat) => fillSeat(at, seat));
  return (
    decisions.find((decision) => typeof decision !== "string" && decision.length > 0) ??
    decisions.find((decision) => typeof decision === "string") ??
    shadowSeat(at) ??
    []
  );
}

/** Keeps the shadow reviewer at work, if there is one. Nothing about it can hold the item up for long. */
function shadowSeat(at: At): Decision | undefined {
  if (!at.world.profile.roles[shadow] || at.step.lenses.length > 0 || at.item.stepRun.endings[shadow]) return;
  const decision = fillSeat({ ...at, step: { ...at.step, role: shadow, models: undefined } }, shadow);
  return typeof decision === "string" || decision.length === 0 ? undefined : decision;
}

/** A lens's READY carries over the fixes that reviews ask for, but over no other change, and never in the last review. */
function stands({ world, item, step }: At, seat: string): boolean {
  const verdict = latest(item, step, seat);
  return (
    passes(item, step, seat) ||
    (carriesOver(world.profile, step) && verdict?.verdict === "READY" && item.verdicts.indexOf(verdict) >= item.voided)
  );
}

const latest = (item: Item, step: Step, seat: string): Verdict | undefined =>
  item.verdicts.findLast((verdict) => verdict.step === step.name && verdict.seat === seat);

const passes = (item: Item, step: Step, seat: string): boolean =>
  item.verdicts.findLast(
    (verdict) => verdict.step === step.name && verdict.seat === seat && verdict.patch === item.tree?.change?.patch,
  )?.verdict === "READY";

/** Whether each seat's latest verdict on the item's present patch is READY. A rebase that leaves the patch as it was keeps them. */
export const readyVerdict = (item: Item, step: Step): boolean =>
  seatsOf(step).every((seat) => passes(item, step, seat));

export const carriesOver = ({ steps }: Profile, step: Step): boolean =>
  step.lenses.length > 0 && step !== steps.findLast(({ kind }) => kind === "review");
