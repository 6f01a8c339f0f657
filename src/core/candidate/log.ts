import type { Effect, Results } from "../effects.ts";
import type { Event } from "../events.ts";
import type { Round, State } from "../state.ts";
import type { Said } from "../world.ts";
import { isBisecting, membersOf, tipOf } from "./members.ts";

const listed = (ids: string[]): string => ids.map((id) => `#${id}`).join(", ");

/** The log's sentences about the candidate and its gate. */
export function describeGate(event: Event, state: State): Said {
  switch (event.type) {
    case "gate.joined":
      return [event.item, "joined the candidate"];
    case "gate.began": {
      const ids = membersOf(state).map(({ id }) => id);
      return [null, ids.length > 0 ? `the gate started on ${listed(ids)}` : "the candidate is empty, so no gate runs"];
    }
    case "gate.red":
      return event.guilty ? [event.guilty, `turns the gate's part "${event.part}" red`] : undefined;
    case "gate.ended":
      return event.problem ? [null, `the gate gave up: ${event.problem}`] : undefined;
    case "effect.done":
      if (event.kind === "gate") return [null, describeRun(event.result, state.candidate.round)];
      if (event.kind !== "push-chain") return;
      return [null, describePush(state.effects[event.effect] as Effect<"push-chain">, event.result.pushed)];
    default:
      return;
  }
}

function describeRun({ part, sha }: Results["gate"], round: Round | null): string {
  const which = !round?.runs.length
    ? "the gate"
    : isBisecting(round)
      ? "the gate's bisection"
      : "the gate's second run";
  return `${which} is ${part ? `red on "${part}"` : "green"} at ${sha.slice(0, 7)}`;
}

const describePush = ({ chain }: Effect<"push-chain">, pushed: boolean): string =>
  pushed
    ? `pushed ${listed(chain.links.map(({ item }) => item))} as ${tipOf(chain).slice(0, 7)}`
    : "the candidate was not pushed: the base or a claim had moved";
