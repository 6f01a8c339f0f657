import { type Choice, standingNotice } from "../entry.ts";
import type { Event } from "../events.ts";
import type { Item } from "../item.ts";
import { assignmentsOf, entriesOf, entryFrom } from "../lookup.ts";
import { type At, close, type Decision, type Rule, raise, start, type World } from "../world.ts";
import { blocked, cycleIn, stackOf } from "./dependencies.ts";
import { kindOf } from "./order.ts";

/** What comes before an item's own step: its milestone, its write-up and its prerequisites. */
export function heldUp(at: At): Decision | undefined {
  const { world, item, step } = at;
  const { state, profile } = world;
  const { milestone } = item.issue;
  if (state.landing === item.id) return;
  if (!item.step && !item.picked && milestone && state.pausedMilestones.includes(milestone)) {
    return `its milestone is paused; \`pipeline point ${milestone}\` carries on`;
  }
  const lacks = item.step ? undefined : writeUp(world, item);
  if (lacks) {
    const choices: Choice[] = [{ label: "start anyway", action: "approve" }];
    return raise({ type: "approval", kind: "write-up", item: item.id, text: lacks, choices, grants: "write-up" });
  }

  const reason = blocked(state, profile, item);
  // A turn that is under way is left to finish.
  if (reason) return assignmentsOf(state, item).some(({ parked }) => !parked) ? undefined : reason;
  const stack =
    item.tree && !item.landed && (step.kind === "checks" || step.kind === "land") && stackOf(state, profile, item);
  if (!stack || item.stepRun.results.sync?.conflict) return;
  if (stack.head !== item.tree?.base) return start({ kind: "sync", item: item.id, landing: false });
  // In a candidate, the two can land together.
  return step.kind === "land" && profile.run.land !== "candidate"
    ? `lands after #${stack.on.id}, which it is stacked on`
    : undefined;
}

/** What the profile requires of an issue and this one lacks. */
function writeUp({ profile }: World, item: Item): string | undefined {
  if (profile.order.require.length === 0 || item.approved.includes("write-up")) return;
  const { body, files } = item.issue;
  const lacks = {
    acceptance: !/^[\s>#*_+-]*acceptance\b[^\n]*?(:[*_]*[ \t]*\w|\n+[^\n]*\w)/im.test(body) && "an acceptance line",
    test:
      !/(\b(tests?|specs?|__tests__)\/|[._-](test|spec)|\btest_)[\w/.-]*\.\w+/i.test([body, ...files].join(" ")) &&
      "a test path",
    origin:
      !kindOf(profile, item).bug &&
      !/^[\s>*_+-]*spec( id)?[*_]*:[*_]*[ \t]*\S/im.test(body) &&
      "a spec id or a bug label",
  };
  const missing = profile.order.require.map((need) => lacks[need]).filter(Boolean);
  return missing.length > 0 ? `Write it up: it lacks ${missing.join(", and ")}.` : undefined;
}

/** An edit to the issue answers its entry, or makes way for one that names what is still missing. */
export function rewritten(world: World, item: Item): Event[] {
  const entry = item.step ? undefined : entriesOf(world.state, item).find(({ kind }) => kind === "write-up");
  return entry && entry.text !== writeUp(world, item) ? close(entry) : [];
}

export const reportCycle: Rule = (world) => {
  const entry = entryFrom(world.state, "cycle");
  const cycle = cycleIn(world)?.map((id) => `#${id}`);
  const text = cycle && `A cycle of dependencies: ${cycle.join(" → ")}. Edit one of these issues to break it.`;
  if (entry) return entry.text === text ? [] : close(entry);
  return text ? raise(standingNotice("cycle", text)) : [];
};
