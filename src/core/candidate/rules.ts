import type { Step } from "../../profile/steps.ts";
import type { Results } from "../effects.ts";
import type { Event } from "../events.ts";
import { attempt } from "../failures.ts";
import { entryOfType, get, isUnderWay } from "../lookup.ts";
import type { Chain, Round } from "../state.ts";
import { mostLostRaces } from "../steps/land.ts";
import { fail, heldBack } from "../steps/moves.ts";
import { dueAfter, isDue, mayStartTimedWork, workRanOut } from "../timers/rules.ts";
import { timerNamed } from "../timers/state.ts";
import type { Rule, World } from "../world.ts";
import { gateEffects, gateName, gateTiming, isBisecting, joinedAt, membersOf, tipOf } from "./members.ts";

/** Chains the candidate's items on the base and gates the tip. It pushes that very commit, or finds whom to send back. */
export const gateCandidate: Rule = (world) => {
  const { state, profile } = world;
  const { round } = state.candidate;
  if (!round) return profile.run.land === "candidate" ? begin(world) : [];
  if (isUnderWay(state, ...gateEffects)) return [];

  const members = profile.run.land === "candidate" ? membersOf(state, round.began) : [];
  if (members.length === 0) return end(null);
  if (round.races > mostLostRaces) return end(`the base moved during each of ${round.races} gates`);
  if (round.error) return end(round.error);
  if (state.paused) return [];

  const { chain, runs } = round;
  const items = members.map((item) => ({ id: item.id, joined: joinedAt(item) as number }));
  const stands = chain?.links.every((link) =>
    items.some(({ id, joined }) => id === link.item && joined === link.joined),
  );
  if (!chain?.links.length || !stands) return attempt(world, { kind: "chain", items });
  if (isBisecting(round)) return bisect(world, round, chain);
  return runs.at(-1)?.part === null ? attempt(world, { kind: "push-chain", chain }) : gate(world, tipOf(chain), null);
};

function begin(world: World): Event[] {
  const timer = timerNamed(world.state, gateName);
  if (!timer || !(isDue(world, timer) || isFreed(world)) || !mayStartTimedWork(world)) return [];
  return [{ type: "gate.began", next: dueAfter(gateTiming(world.profile), world.now) }];
}

/** A person can free a member by closing its prerequisite. No work runs out then, so the idle timer would not fire. */
function isFreed(world: World): boolean {
  const { state, profile } = world;
  if (profile.gate.on !== "idle" || state.worked || entryOfType(state, "gate")) return false;
  return membersOf(state).length > 0 && workRanOut(world);
}

const end = (problem: string | null): Event[] => [{ type: "gate.ended", problem }];

const gate = (world: World, sha: string, upTo: string | null): Event[] =>
  heldBack(world) ? [] : attempt(world, { kind: "gate", sha, upTo });

/** Finds a commit that is red while the one before it is green. The base is run only if all the rest points to it. */
function bisect(world: World, { runs }: Round, { base, links }: Chain): Event[] {
  const commits = [base, ...links.map(({ sha }) => sha)];
  const results = commits.map((commit) => runs.findLast(({ sha }) => sha === commit));
  const bad = results.findIndex((run) => run?.part);
  const good = results.findLastIndex((run, index) => run && index < bad);
  const { sha, part, failure, log } = results[bad] as Results["gate"];
  if (bad - good > 1) return gate(world, commits[Math.floor((Math.max(good, 0) + bad) / 2)] as string, part);

  const guilty = links[bad - 1]?.item ?? null;
  const red: Event = { type: "gate.red", sha, part, guilty, log };
  if (!guilty) return [red, ...end(`the base itself is red on "${part}", so no item is to blame\n\n${failure}`)];
  const item = get(world.state.items, guilty);
  const step = world.profile.steps.find(({ name }) => name === item.step) as Step;
  const before = links.slice(0, bad - 1).map((link) => `#${link.item}`);
  const under = ["the base", ...before].join(", ");
  const text = `The full gate's part "${part}" passes on ${under}, and fails once this change is added.\n\n${failure}`;
  return [red, ...fail({ world, item, step }, `the gate's part "${part}" is red`, { kind: "checks", text })];
}
