import { coreEffects, type EffectKind, type OpenEffect } from "../../src/core/effects.ts";
import type { Event } from "../../src/core/events.ts";
import { failureEvent } from "../../src/core/failures.ts";
import type { EffectRow } from "../../src/effects/table.ts";
import { messageOf, Outage } from "../../src/errors.ts";
import { loadEffects } from "../../src/features/load.ts";
import { capped } from "../../src/limits.ts";
import type { Context, Rows } from "../context.ts";
import { checkRows } from "./checks.ts";
import { landingRows } from "./landing.ts";
import { notifyRows } from "./notify.ts";
import { trackerRows } from "./tracker.ts";
import { trainRows } from "./train.ts";
import { treeRows } from "./trees.ts";
import { windowRows } from "./windows.ts";

const coreRows: Rows<keyof typeof coreEffects> = {
  ...windowRows,
  ...treeRows,
  ...checkRows,
  ...landingRows,
  ...trainRows,
  ...trackerRows,
  ...notifyRows,
};

export const featureEffects = await loadEffects();

/** For each kind of effect: how it runs, how to recover it after a crash, and what its failure means. */
export const effectTable: Record<EffectKind, EffectRow<EffectKind, Context>> = Object.assign(
  {},
  coreRows,
  ...featureEffects.map(({ table }) => table),
);

/** Carries out an intent, and gives the event that ends it. An `inherited` one may have happened already. */
export async function perform(
  context: Context,
  effect: OpenEffect,
  signal: AbortSignal,
  inherited: boolean,
): Promise<Event> {
  const { run, recover, onFailure } = effectTable[effect.kind];
  try {
    const found = inherited && recover !== "run-again" ? await recover(context, effect, signal) : undefined;
    const result = found === undefined ? await run(context, effect, signal) : found;
    return { type: "effect.done", effect: effect.id, kind: effect.kind, result } as Event;
  } catch (cause) {
    const error = signal.aborted ? "it was called off" : capped(messageOf(cause), 10_000);
    return failureEvent(context.state, effect, onFailure, { error, passing: cause instanceof Outage, at: Date.now() });
  }
}
