import * as z from "zod";
import type { Host } from "../../api/host.ts";
import { iso } from "../../api/outputs/item.ts";
import { text, textOrNull } from "../../core/fields.ts";
import { underWay } from "../../core/lookup.ts";
import { nextDue, timingsOf, whenOf } from "../../core/timers/rules.ts";
import { timerNamed } from "../../core/timers/state.ts";
import { gateName } from "../../core/train/members.ts";

export const scheduleShape = z.object({
  name: text,
  when: text,
  run: text,
  host: textOrNull,
  /** One that is `due` waits for a supervisor, a resume, the machine or another run. */
  state: z.enum(["waiting", "due", "running"]),
  next: textOrNull,
  last: z.object({ startedAt: text, endedAt: text, failure: textOrNull, log: textOrNull }).nullable(),
});

export type Schedule = z.infer<typeof scheduleShape>;

declare module "../../api/shapes.ts" {
  interface Status {
    schedules: Schedule[];
  }
}

/** Every timer, so the candidate's gate too. */
export function schedulesOf(host: Host): Schedule[] {
  const { state } = host;
  const now = Date.now();
  return timingsOf(host).map((timing) => {
    const { name, run, host = null } = timing;
    const { asked, last } = timerNamed(state, name) ?? {};
    const next = nextDue(state, timing, now);
    const running =
      (name === gateName && state.train.round !== null && !state.train.round.atOnce) ||
      underWay(state, "job").some((effect) => effect.name === name);
    return {
      name,
      when: whenOf(timing),
      run,
      host,
      state: running ? "running" : asked || (next !== null && next <= now) ? "due" : "waiting",
      next: next === null ? null : iso(next),
      last: last ? { ...last, startedAt: iso(last.startedAt), endedAt: iso(last.endedAt) } : null,
    };
  });
}
