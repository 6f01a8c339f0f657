import type { Profile } from "../../profile/schema.ts";
import { hasLabel } from "../issue.ts";
import type { Item } from "../item.ts";
import type { State } from "../state.ts";
import { unblocking } from "./dependencies.ts";

const last = 1e9;
/** Made on first use, since the first collator takes milliseconds to load. */
let collator: Intl.Collator | undefined;
const naturally = (a: string, b: string): number =>
  (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);

/** The one that a person points at comes first, and the rest by name, so that 1.10 follows 1.9. */
export function milestonesOf({ pointed, archive }: State, items: Item[]): string[] {
  const names = new Set<string | null>(archive.milestones.map(({ name }) => name));
  for (const { issue } of items) names.add(issue.milestone);
  return [...names]
    .filter((name) => name !== null)
    .sort((a, b) => Number(b === pointed) - Number(a === pointed) || naturally(a, b));
}

export function kindOf({ order }: Profile, { issue }: Item): { bug: boolean; urgent: boolean; priority: number } {
  const { labels } = issue;
  const has = (label: string): boolean => hasLabel(issue, label);
  const bug = labels.length > 0 && order.bug_labels.some(has);
  return {
    bug,
    urgent: bug && order.urgent_labels.some(has),
    priority: labels.length > 0 ? order.priority_labels.findIndex(has) : -1,
  };
}

/** Items in the order in which they get their turn. Later steps go first, so that work finishes before more starts. */
export function inOrder(state: State, profile: Profile, items: Item[]): Item[] {
  const steps = new Map<string | null, number>(profile.steps.map(({ name }, index) => [name, index]));
  const milestones = new Map<string | null, number>(milestonesOf(state, items).map((name, index) => [name, index]));
  const landing = items.filter(({ step }) => profile.steps[steps.get(step) ?? -1]?.kind === "land");
  const unblocks = landing.length > 1 ? unblocking(state, landing) : undefined;
  const ranked = items.map((item) => {
    const { bug, urgent, priority } = kindOf(profile, item);
    return {
      item,
      step: steps.get(item.step) ?? -1,
      unblocks: unblocks?.get(item) ?? 0,
      reserved: Number(item.ownership === "reserved"),
      picked: Number(item.picked),
      urgent: Number(urgent),
      milestone: milestones.get(item.issue.milestone) ?? milestones.size,
      bug: Number(bug),
      buildOrder: item.declared.buildOrder ?? last,
      priority: priority === -1 ? last : priority,
      age: Number(item.id) || 0,
    };
  });
  ranked.sort(
    (a, b) =>
      b.step - a.step ||
      b.unblocks - a.unblocks ||
      b.reserved - a.reserved ||
      b.picked - a.picked ||
      b.urgent - a.urgent ||
      a.milestone - b.milestone ||
      b.bug - a.bug ||
      a.buildOrder - b.buildOrder ||
      a.priority - b.priority ||
      a.age - b.age,
  );
  return ranked.map(({ item }) => item);
}

/** What gives an item its place, in words. */
export function placeOf(state: State, profile: Profile, item: Item): string[] {
  const { bug, urgent, priority } = kindOf(profile, item);
  const { milestone } = item.issue;
  const { buildOrder } = item.declared;
  const reasons = [
    item.picked && "you started it",
    bug && (urgent ? "urgent bug" : "bug"),
    milestone && `milestone ${milestone}${milestone === state.pointed ? " (pointed at)" : ""}`,
    buildOrder !== null && `build order ${Math.floor(buildOrder / 1000)}.${buildOrder % 1000}`,
    profile.order.priority_labels[priority],
  ].filter((reason): reason is string => Boolean(reason));
  return reasons.length > 0 ? reasons : ["by age"];
}
