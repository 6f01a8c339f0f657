import { type Choice, standingNotice } from "../entry.ts";
import type { Event } from "../events.ts";
import type { Issue } from "../issue.ts";
import { lineOf } from "../issues/issue-lines.ts";
import { type Line, linesOf } from "../issues/lines.ts";
import type { Item } from "../item.ts";
import { assignmentsOf, entriesOf, entryFrom } from "../lookup.ts";
import { type At, close, type Decision, landsAlone, type Rule, raise, start, type World } from "../world.ts";
import { blocked, cycleIn, stackOf } from "./dependencies.ts";
import { kindOf } from "./order.ts";

/** What comes before an item's own step: its milestone, its write-up and its prerequisites. */
export function whyNotReady(at: At): Decision | undefined {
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
  // On the train, the two can land together.
  return step.kind === "land" && landsAlone(world, item)
    ? `lands after #${stack.on.id}, which it is stacked on`
    : undefined;
}

/** What the profile requires of an issue and this one lacks. */
function writeUp({ profile }: World, item: Item): string | undefined {
  if (profile.order.require.length === 0 || item.approved.includes("write-up")) return;
  const lacks = lacksOf(item.issue, kindOf(profile, item).bug);
  const missing = profile.order.require.map((need) => lacks[need]).filter(Boolean);
  return missing.length > 0 ? `Write it up: it lacks ${missing.join(", and ")}.` : undefined;
}

export function lacksOf(issue: Issue, isBug: boolean): Record<"acceptance" | "test" | "origin", string | false> {
  const lines = linesOf(issue.body);
  const words = [...lines.map(({ text }) => text), ...issue.files].join(" ").split(/[^\w/.-]+/);
  return {
    acceptance: !lines.some(isAcceptance) && "an acceptance line",
    test: !words.some(isTestPath) && "a test path",
    origin: !isBug && !lineOf(issue, "spec(?: id)?") && "a spec id or a bug label",
  };
}

function isAcceptance({ text, heading, code }: Line, index: number, lines: Line[]): boolean {
  if (code || !/^[*_]*acceptance(?![a-z])/i.test(text)) return false;
  const next = lines[index + 1];
  const isBelow = next !== undefined && (!next.heading || (heading > 0 && next.heading > heading));
  return /[\p{L}\p{N}]/u.test(text.split(":").slice(1).join("") + (isBelow ? next.text : ""));
}

function isTestPath(word: string): boolean {
  const at = word.search(/\b(tests?|specs?|__tests__)\/|[._-](test|spec)|\btest_/i);
  return at !== -1 && /\.\w/.test(word.slice(at + 1));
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
