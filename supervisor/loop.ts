import { decideAll } from "../src/core/decide.ts";
import type { OpenEffect } from "../src/core/effects.ts";
import type { Event } from "../src/core/events.ts";
import { itemOf } from "../src/core/lookup.ts";
import type { Plan } from "../src/core/plan.ts";
import type { Journal } from "../src/journal/journal.ts";
import { plan } from "../src/rules.ts";
import { watchClock } from "./clock.ts";
import type { Context } from "./context.ts";
import { hasRoom, isDiskFull } from "./disk.ts";
import { effectTable, perform } from "./effects/table.ts";
import { shortage } from "./machine.ts";

export type Loop = {
  /** Decides all that can be decided now, puts it on disk, and starts the effects that it calls for. */
  turn(): void;
  /** Takes a turn once the present burst of events is over. */
  wake(): void;
  /** Calls off the running effects. Their intents stay open, so the next supervisor takes them up. */
  halt(): Promise<void>;
  /** Whether the disk is full. Nothing is decided until there is room. */
  isStalled(): boolean;
  stall(): void;
};

type Options = {
  only?: string;
  decided(plan: Plan): void;
  stalledChanged(stalled: boolean): void;
  failed(error: unknown): void;
};

/** A timer counts only the time that the machine is awake, so a long one could overshoot by a whole night. */
const longestSleep = 30_000;
const lookForRoomEvery = 1000;

const wentWrong = (event: Event): boolean =>
  event.type !== "effect.done" ||
  (event.kind === "check" && event.result.failure !== null) ||
  (event.kind === "gate" && event.result.part !== null) ||
  (event.kind === "script" && !event.result.ok);

export function createLoop(
  context: Context,
  journal: Journal,
  { only, decided, stalledChanged, failed }: Options,
): Loop {
  const inherited = new Set(Object.keys(journal.state.effects));
  const running = new Map<string, { abort: AbortController; done: Promise<void> }>();
  let alarm: NodeJS.Timeout | undefined;
  let soon: NodeJS.Immediate | undefined;
  let halted = false;
  let stalled = false;
  /** How effects ended, until that is in the journal. They count as running until then. */
  const ended = new Map<string, Event>();

  const clock = watchClock(wake);

  function stall(): void {
    clearTimeout(alarm);
    if (!halted) alarm = setTimeout(turn, lookForRoomEvery);
    if (stalled) return;
    stalled = true;
    stalledChanged(true);
  }

  function record(): void {
    for (const [id, event] of ended) {
      journal.append([event]);
      ended.delete(id);
      running.delete(id);
    }
  }

  function turn(): void {
    clearImmediate(soon);
    soon = undefined;
    clearTimeout(alarm);
    if (halted) return;
    try {
      if (stalled) {
        if (!hasRoom(context.project.paths.state)) return stall();
        stalled = false;
        stalledChanged(false);
      }
      for (const jump of clock.jumps()) journal.append([jump]);
      record();
      const { profile, paths } = context.project;
      const circumstances = { only, shortage: () => shortage(profile, paths.state) };
      const next = decideAll(journal, (state) => plan(state, profile, Date.now(), circumstances));
      journal.flush();
      decided(next);
      for (const effect of Object.values(journal.state.effects)) steer(effect);
      if (next.wakeAt < Infinity) alarm = setTimeout(turn, Math.min(next.wakeAt - Date.now(), longestSleep));
    } catch (error) {
      fault(error);
    }
  }

  function fault(error: unknown): void {
    if (isDiskFull(error)) stall();
    else failed(error);
  }

  function steer(effect: OpenEffect): void {
    const { inCommand, mustFinish } = effectTable[effect.kind];
    if (only !== undefined && !inCommand && itemOf(effect) !== only) return;
    const { abort } = running.get(effect.id) ?? begin(effect);
    const outdated = "item" in effect && journal.state.items[effect.item]?.stepRun.id !== effect.stepRun;
    if ((outdated || effect.calledOff) && !mustFinish) abort.abort();
  }

  function begin(effect: OpenEffect): { abort: AbortController } {
    const abort = new AbortController();
    const done = perform(context, effect, abort.signal, inherited.has(effect.id))
      .then((event) => {
        if (halted && event.type !== "effect.done") return;
        if (wentWrong(event) && !hasRoom(context.project.paths.state)) {
          // The disk may be to blame, so it is done again, as after a crash, and costs no attempt.
          inherited.add(effect.id);
          running.delete(effect.id);
          return stall();
        }
        ended.set(effect.id, event);
        wake();
        record();
      })
      .catch(fault);
    running.set(effect.id, { abort, done });
    return { abort };
  }

  function wake(): void {
    soon ??= setImmediate(turn);
  }

  return {
    turn,
    wake,
    stall,
    isStalled: () => stalled,
    async halt() {
      halted = true;
      clock.stop();
      clearTimeout(alarm);
      for (const effect of Object.values(journal.state.effects)) {
        if (!effectTable[effect.kind].mustFinish) running.get(effect.id)?.abort.abort();
      }
      await Promise.all([...running.values()].map(({ done }) => done));
    },
  };
}
