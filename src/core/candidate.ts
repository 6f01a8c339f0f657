import type { Effect } from "./effects.ts";
import { prerequisites } from "./fleet/dependencies.ts";
import type { Item, Tree } from "./item.ts";
import type { Failure, State } from "./state.ts";

/** The gate's name in the schedule. */
export const gateName = "gate";

export type Candidate = { round: Round | null; last: (GateVerdict & { at: number }) | null };

/** One turn of the gate. It lasts until each item that had joined by the event `began` has landed or left. */
export type Round = {
  began: number;
  since: number;
  chain: Chain | null;
  /** The runs on this chain. */
  runs: GateRun[];
  /** How often a green chain could not be pushed. */
  races: number;
  failure: Failure | null;
  /** What has been red in it. */
  red: string | null;
};

/** Items' changes, each as one commit on the one before. `joined` tells which stay in the candidate a commit is of. */
export type Chain = { base: string; links: Link[] };
export type Link = { item: string; joined: number; sha: string };

/** `part` is the one that was red, if any was. */
export type GateRun = { sha: string; part: string | null; failure: string | null; log: string | null };
export type GateVerdict = { sha: string; part: string | null; guilty: string | null; log: string | null };

export type CandidateEvent =
  | { type: "gate.joined"; item: string }
  | { type: "gate.began"; next: number | null }
  | ({ type: "gate.red" } & GateVerdict)
  | { type: "gate.ended"; problem: string | null };

export type CandidateEffect =
  | { kind: "chain"; items: { id: string; joined: number }[] }
  // With `upTo`, the parts after that one are left out.
  | { kind: "gate"; sha: string; upTo: string | null }
  | { kind: "push-chain"; chain: Chain };

export type CandidateResults = {
  /** A misfit is an item whose change the base itself conflicts with, or alters. */
  chain: Chain & { misfits: { item: string; joined: number; tree: Tree; conflict: string | null }[] };
  gate: GateRun;
  "push-chain": { pushed: boolean };
};

export const isOfGate = ({ kind }: Effect): boolean => kind === "chain" || kind === "gate" || kind === "push-chain";

/** When an item joined the candidate, if it is still there with the commit that it joined with. */
export const joinedAt = ({ status, landed, stepRun: { joined }, tree }: Item): number | undefined =>
  status === "running" && !landed && joined?.head === tree?.change?.head ? joined?.seq : undefined;

/** The candidate's items as they would land: in the order in which they joined, but each after its prerequisites. */
export function membersOf(state: State, joinedBy = Infinity): Item[] {
  const members = new Set<Item>();
  const joined = Object.values(state.items)
    .filter((item) => joinedAt(item) !== undefined && Number(joinedAt(item)) <= joinedBy)
    .sort((a, b) => Number(joinedAt(a)) - Number(joinedAt(b)));
  for (let size = -1; size < members.size; ) {
    size = members.size;
    for (const item of joined) if (prerequisites(state, item).every((on) => members.has(on))) members.add(item);
  }
  return [...members];
}

export const tipOf = ({ base, links }: Chain): string => links.at(-1)?.sha ?? base;

/** A red tip is run a second time, as a red check is, before anything is blamed. */
export const isBisecting = ({ runs }: Round): boolean => runs.length >= 2 && runs[1]?.part !== null;

/** The items whose push has begun, and so cannot be called back. */
export const beingPushed = ({ effects }: State): string[] =>
  Object.values(effects).flatMap((effect) => {
    if (effect.kind === "push-chain") return effect.chain.links.map(({ item }) => item);
    return effect.kind === "push" || effect.kind === "merge" ? [effect.item] : [];
  });
