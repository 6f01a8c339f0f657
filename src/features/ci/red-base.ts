import { hasLasted } from "../../core/deadlines.ts";
import type { Choice, EntryDraft } from "../../core/entry.ts";
import { hasIssue, type Item } from "../../core/item.ts";
import { baseName, entryOfType, itemList } from "../../core/lookup.ts";
import type { State } from "../../core/state.ts";
import { type Rule, raise, type World } from "../../core/world.ts";
import type { LandedCommit, RedBase } from "./events.ts";

// While CI is red on the base after a push of ours, only what may mend it lands.

/** How long the loop may sleep while CI is at work. A result wakes it sooner. */
const longestSleep = 30_000;

/** Asks at first, and again if what was chosen is abandoned, does not help, or gets no result from CI. */
export const askAboutRedBase: Rule = (world) => {
  const { state, profile } = world;
  const { red } = state.ci;
  if (!red || entryOfType(state, "red-ci") || atWork(state, red).length > 0) return [];
  const landedAt = Math.max(0, ...red.mending.map((id) => state.items[id]?.landed?.at ?? 0));
  if (landedAt === 0 || hasLasted(world, landedAt, profile.watchdog.step)) return raise(entryFor(world, red));
  world.backedOff(world.now + longestSleep);
  return [];
};

/** A revert, and a merge of the default branch, may always land: a person asked for them, perhaps as the fix. */
export function whyNotOnRedBase(world: Pick<World, "state" | "profile">, item: Item): string | undefined {
  const { state } = world;
  const { red } = state.ci;
  if (!red || !hasIssue(item)) return;
  if (red.mending.some((id) => id === item.id || state.items[id]?.children.includes(item.id))) return;
  const reason = `CI is red on ${baseName(world)} (${red.names.join(", ")})`;
  const entry = entryOfType(state, "red-ci");
  if (entry) return `${reason}; mend it, or answer ${entry.id}`;
  const mending = atWork(state, red);
  return `${reason}; waits for ${mending.length > 0 ? `${itemList(mending)} to land` : "its result on what has landed since"}`;
}

/** Those of the red push's commits that no revert has undone. */
export const revertible = ({ items }: State, { commits }: RedBase): LandedCommit[] =>
  commits.filter(({ sha }) => !Object.values(items).some(({ reverts, landed }) => landed && reverts?.sha === sha));

const atWork = ({ items }: State, { mending }: RedBase): string[] =>
  mending.filter((id) => items[id] && items[id].status !== "closed" && !items[id].landed);

function entryFor(world: World, red: RedBase): EntryDraft {
  const items = revertible(world.state, red).map(({ item }) => item);
  const choices: Choice[] = [
    ...(items.length > 0 ? [{ label: "revert", action: "approve" } as const] : []),
    { label: "fix", action: "reply" },
    { label: "land anyway", action: "dismiss" },
  ];
  const options = [
    items.length > 0 && `"revert" undoes ${itemList(items.toReversed())}.`,
    '"fix" files an issue with the log.',
    '"land anyway" ignores these checks until they have passed again.',
  ];
  const text = [
    `CI is red on ${baseName(world)} after our push, at ${red.sha.slice(0, 10)}: ${red.names.join(", ")}. Landings wait until it is green.`,
    options.filter(Boolean).join(" "),
    red.logs,
  ];
  return { type: "red-ci", kind: "stop", item: null, text: text.join("\n\n").trim(), choices };
}
