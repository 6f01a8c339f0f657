import type { Effect } from "../../core/effects.ts";
import type { Stamped } from "../../core/events.ts";
import { wasFlaky } from "../../core/evidence.ts";
import { addUsage, noUsage, type Usage } from "../../core/usage.ts";

/** What only the events of a period show, since the state keeps totals and the latest outcome. */
export type Tally = {
  spent: Usage;
  /** Each time that an item went back, with the kind of its note. */
  rework: { id: string; why: string }[];
  flakes: { test: string; id?: string }[];
  /** `until` is null if no end was seen. */
  outages: { what: string; error: string | null; since: number; until: number | null }[];
};

/** A shorter time with no supervisor is a restart. */
const longGap = 600_000;

export function tally(events: Iterable<Stamped>, from: number): Tally {
  const found: Tally = { spent: noUsage(), rework: [], flakes: [], outages: [] };
  const effects = new Map<string, Effect>();
  const noteOutages = outageReader(found.outages, effects, from);
  for (const event of events) {
    noteOutages(event);
    if (event.type === "worker.logged") {
      for (const fact of event.facts) if (fact.kind === "usage") addUsage(found.spent, fact.usage);
    } else if ((event.type === "item.moved" && event.spends) || (event.type === "item.retried" && event.note)) {
      found.rework.push({ id: event.item, why: event.note?.kind ?? "step" });
    } else if (event.type === "effect.started") {
      effects.set(`e${event.seq}`, event.effect);
    } else if (event.type === "effect.done") {
      const effect = effects.get(event.effect);
      const id = effect?.kind === "check" ? effect.item : undefined;
      found.flakes.push(...flakyIn(event).map((test) => ({ test, id })));
      effects.delete(event.effect);
    }
  }
  return found;
}

/** Where the runner names no tests, the whole check is named. */
function flakyIn(event: Stamped & { type: "effect.done" }): string[] {
  if (event.kind === "gate") return event.result.flaky ?? [];
  if (event.kind !== "check") return [];
  const { proof, rungs } = event.result;
  if (proof?.flaky?.length) return proof.flaky;
  return rungs.flatMap((check) => (wasFlaky(check) ? `the check "${check.name}"` : []));
}

function outageReader(outages: Tally["outages"], effects: Map<string, Effect>, from: number): (event: Stamped) => void {
  const open = new Map<string, Tally["outages"][number]>();
  /** When a supervisor was last seen at work, and whether it then stopped in good order. */
  let alive: { at: number; stopped: boolean } | undefined;

  function begin(what: string, error: string | null, since: number): void {
    if (open.has(what)) return;
    const outage = { what, error, since, until: null };
    open.set(what, outage);
    outages.push(outage);
  }
  /** One that ends with no beginning was there when the period began. */
  function end(what: string, until: number): void {
    const outage = open.get(what);
    if (outage) outage.until = until;
    else if (!outages.some((other) => other.what === what)) outages.push({ what, error: null, since: from, until });
    open.delete(what);
  }

  return (event) => {
    const at = Date.parse(event.at);
    if (event.type === "supervisor.started" && alive && (!alive.stopped || at - alive.at >= longGap)) {
      const error = alive.stopped ? "it was stopped" : "it crashed or was killed";
      outages.push({ what: "the supervisor", error, since: alive.at, until: at });
    }
    if (/^(supervisor|effect|worker)\./.test(event.type)) alive = { at, stopped: event.type === "supervisor.stopped" };

    if (event.type === "model.failed" && event.model) begin(event.model, event.error ?? null, at);
    else if (event.type === "model.recovered") end(event.model, at);
    else if (event.type === "task.failed") begin(event.task, event.error, at);
    else if (event.type === "task.recovered") end(event.task, at);
    else if (event.type === "tracker.failed") begin("the tracker", event.error, at);
    else if (event.type === "tracker.recovered") end("the tracker", at);
    else if (event.type === "effect.failed" && event.passing)
      begin(effects.get(event.effect)?.kind ?? "the network", event.error, at);
    else if (event.type === "effect.done" && open.has(event.kind)) end(event.kind, at);
    else if (event.type === "clock.jumped" && event.by > 0)
      outages.push({ what: "the machine", error: "it slept", since: event.from, until: event.from + event.by });
  };
}
