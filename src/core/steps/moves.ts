import type { Choice, EntryKind } from "../entry.ts";
import type { Event } from "../events.ts";
import type { Note } from "../issue.ts";
import { itemBranch } from "../lookup.ts";
import { escalate } from "../workers/escalation.ts";
import { isSameRed } from "../workers/progress.ts";
import { type At, raise, type World } from "../world.ts";

export const paused = "paused; `pipeline resume` carries on";

/** Why nothing heavy may start now: a pause, or a machine that is short of something. */
export function whyNothingStarts(
  world: World,
  { evenPaused = false, wait = world.backedOff } = {},
): string | undefined {
  if (world.state.paused && !evenPaused) return paused;
  const short = world.shortage?.();
  if (short) wait(world.now + 2000);
  return short && `${waitsForMachine}: ${short}`;
}

// How some reasons for waiting begin, for the code that has to tell them from others.
export const waitsForMachine = "waits for the machine";
export const waitsForSlot = "waits for a free";
export const waitsForTurn = "waits for its turn";

export const moveTo = ({ item }: At, step: string): Event[] => [{ type: "item.moved", item: item.id, step }];

export const stop = ({ item }: Pick<At, "item">, reason: string): Event[] => [
  { type: "item.stopped", item: item.id, reason },
];

/** A stop that a person or another supervisor caused. */
export const stopFromOutside = ({ item }: Pick<At, "item">, reason: string): Event[] => [
  { type: "item.stopped", item: item.id, reason, external: true },
];

export function stopForPush(at: Pick<At, "item">, foreign: string): Event[] {
  const what = `somebody else pushed ${foreign.slice(0, 10)} to ${itemBranch(at.item.id)}, and it was not overwritten`;
  return stopFromOutside(at, `${what}. Move that work to another branch, reset or delete this one, and retry.`);
}

export function ok({ item, step }: At, output?: unknown): Event[] {
  const outputs = step.output ? { [step.output]: output } : undefined;
  return [{ type: "item.moved", item: item.id, step: step.on_ok, outputs }];
}

/** Takes the step's `on_fail` with a note of what went wrong, or stops once its retries are used. */
export function fail(at: At, what: string, note: Note): Event[] {
  const { world, step } = at;
  const shared = step.retries === "shared";
  const most = step.retries === "shared" ? world.profile.run.retries : (step.retries ?? Infinity);
  if (!step.on_fail) return stop(at, `${what}\n\n${note.text}`);
  return retry(at, { step: step.on_fail, counter: shared ? "shared" : step.name, most, what, note });
}

type Retry = { step: string; counter: string; most: number; what: string; note?: Note };

/** Goes round a loop once more, if its counter allows and the last round got somewhere. Else it escalates, or stops. */
export function retry({ world, item }: At, { step, counter, most, what, note }: Retry): Event[] {
  const used = item.retries[counter] ?? 0;
  const goBack: Event = { type: "item.moved", item: item.id, step, note, spends: counter };
  const isStuck = used > 0 && isSameRed(item, note);
  if (used < most && !isStuck) return [goBack];
  const reason = `${what}${used < most ? " with no progress" : ""}, after ${used + 1} ${used ? "attempts" : "attempt"}`;
  const writes = world.profile.steps.some(({ name, writes }) => name === step && writes);
  const escalation = writes && escalate(world, item, step, reason);
  if (escalation) return [goBack, ...escalation];
  return [{ type: "item.stopped", item: item.id, reason: note ? `${reason}\n\n${note.text}` : reason, note }];
}

type Approval = { kind: EntryKind; grants: string; text: string; yes: string };

/** Asks a person to approve something, unless one has. */
export function unapproved({ item }: At, { kind, grants, text, yes }: Approval): Event[] | undefined {
  if (item.approved.includes(grants)) return;
  const choices: Choice[] = [
    { label: yes, action: "approve" },
    { label: "send back", action: "send-back" },
  ];
  return raise({ type: "approval", kind, item: item.id, text, choices, grants });
}
