import type { Effect, Results } from "../effects.ts";
import type { Event } from "../events.ts";
import { itemList } from "../lookup.ts";
import type { Round, State } from "../state.ts";
import type { Said } from "../world.ts";
import { isBisecting, membersOf, tipOf } from "./members.ts";

/** The log's sentences about the train. One that leaves on a schedule is called the candidate, and its run the gate. */
export function describeGate(event: Event, state: State): Said {
  const { round } = state.train;
  const name = round?.atOnce ? "the train" : "the gate";
  switch (event.type) {
    case "gate.joined":
      return event.atOnce ? undefined : [event.item, "joined the candidate"];
    case "gate.began": {
      if (event.atOnce) return;
      const ids = membersOf(state).map(({ id }) => id);
      return [
        null,
        ids.length > 0 ? `the gate started on ${itemList(ids)}` : "the candidate is empty, so no gate runs",
      ];
    }
    case "gate.red":
      return event.guilty ? [event.guilty, `turns ${name}'s part "${event.part}" red`] : undefined;
    case "gate.ended":
      return event.problem ? [null, `the gate gave up: ${event.problem}`] : undefined;
    case "effect.started":
      if (event.effect.kind !== "gate" || !round?.atOnce || isBisecting(round)) return;
      return [null, `the train left with ${itemList(round.chain?.links.map(({ item }) => item) ?? [])}`];
    case "effect.done":
      if (event.kind === "gate") return [null, describeRun(name, event.result, round)];
      if (event.kind !== "push-chain") return;
      return [null, describePush(state.effects[event.effect] as Effect<"push-chain">, event.result.pushed, round)];
    case "effect.failed":
      return (
        state.effects[event.effect]?.calledOff && [null, "a run was called off, since its commit has left the train"]
      );
    default:
      return;
  }
}

function describeRun(name: string, { part, sha, inputs }: Results["gate"], round: Round | null): string {
  const reds = round?.runs.filter((run) => run.part).length ?? 0;
  // Version 0.1.0 ran a red commit again as a run of its own.
  const isSecond = !inputs && round?.runs.length === 1;
  const which = isSecond ? `${name}'s second run` : reds > 0 ? `${name}'s bisection` : name;
  return `${which} is ${part ? `red on "${part}"` : "green"} at ${sha.slice(0, 7)}`;
}

const describePush = ({ chain }: Effect<"push-chain">, pushed: boolean, round: Round | null): string =>
  pushed
    ? `pushed ${itemList(chain.links.map(({ item }) => item))} as ${tipOf(chain).slice(0, 7)}`
    : `the ${round?.atOnce ? "train" : "candidate"} was not pushed: the remote had moved`;
