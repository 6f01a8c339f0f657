import type { Effect } from "../../core/effects.ts";
import type { Event } from "../../core/events.ts";
import { attempt } from "../../core/failures.ts";
import { underWay } from "../../core/lookup.ts";
import { mayStartTimedWork } from "../../core/timers/rules.ts";
import { firstOf, type Rule, type World } from "../../core/world.ts";
import type { Target } from "../../profile/gate.ts";
import type { Build } from "./events.ts";
import { buildOf } from "./state.ts";

export const bugTitle = (target: string): string => `The build target ${target} fails`;

/** Builds what was last pushed, each target on its own. Pushes that come during a target's run make one more run. */
export const runBuilds: Rule = (world) =>
  firstOf(world.profile.targets, (target) => (target.on === "push" ? keepBuilt(world, target) : []));

function keepBuilt(world: World, target: Target): Event[] {
  const { state } = world;
  const build = buildOf(state, target.name, null);
  const filing = underWay(state, "build-bug").some((one) => one.target === target.name);
  if (!state.pushed || build?.state === "running" || filing) return [];
  const bug = build?.unfiled ? fileBug(world, build) : [];
  if (bug.length > 0) return bug;
  if (build?.sha === state.pushed && build.state !== "waiting") return [];
  const effect: Effect = { kind: "build", about: target.name, target, sha: state.pushed, release: null };
  return mayStartTimedWork(world) ? attempt(world, effect) : [];
}

function fileBug(world: World, { target, unfiled }: Build): Event[] {
  // A fix that landed during the run has yet to be built. One that landed before it failed, and its bug is about to close.
  const isMending = world.items.some(
    ({ issue, landed, status }) =>
      landed && issue.title === bugTitle(target) && (landed.at > Number(unfiled) || status === "running"),
  );
  return isMending ? [] : attempt(world, { kind: "build-bug", about: target, target });
}
