import type { Effect, Outcome } from "../../core/effects.ts";
import type { Event } from "../../core/events.ts";
import type { State } from "../../core/state.ts";
import type { Said } from "../../core/world.ts";

/** The log's sentences about builds and releases. */
export function describe(event: Event, state: State): Said {
  const text = sentenceFor(event, state);
  return text ? [null, text] : undefined;
}

function sentenceFor(event: Event, { queue, effects, release }: State): string | undefined {
  switch (event.type) {
    case "release.asked":
      return `the release ${event.name} was asked for`;
    case "release.finished":
      return `the release ${event.name} is done`;
    case "entry.closed": {
      const entry = queue[event.entry];
      if (entry?.type !== "release") return;
      const outcome = !event.approved ? "cancelled" : entry.kind === "approval" ? "approved" : "tried again";
      return `the release ${release?.name} is ${outcome}`;
    }
    case "effect.started":
      if (event.effect.kind !== "build") return;
      return `target ${event.effect.target.name} started on ${event.effect.sha.slice(0, 7)}`;
    case "effect.done":
      return outcomeOf(event, effects[event.effect], release?.name);
    default:
      return;
  }
}

function outcomeOf({ kind, result }: Outcome, effect?: Effect, release?: string): string | undefined {
  if (kind === "build" && effect?.kind === kind) return `target ${effect.target.name} ${result.failure ?? "succeeded"}`;
  if (kind === "build-bug" && effect?.kind === kind) return `the bug of target ${effect.target} is #${result.issue}`;
  if (kind === "pin") return `the release ${release} is of ${result.sha.slice(0, 7)}`;
  if (kind === "scan") return `the scan of ${release} found ${result.findings[0] ?? "nothing"}`;
}
