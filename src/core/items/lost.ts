import type { Choice, Entry } from "../entry.ts";
import type { Event } from "../events.ts";
import { type LostCommit, landGrant } from "../evidence.ts";
import { entryOfType, get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { close, raise, type World } from "../world.ts";

// Work that landed, and that the remote no longer has. Each commit lands again under a new issue.

const mostListed = 30;

/** The events that make the queue's one entry list some lost commits, which are given oldest first. */
export function reportLost(state: State, lost: LostCommit[]): Event[] {
  const commits = lost.filter(({ item, change }) => !isDealtWith(state, item, change.head));
  const entry = entryOfType(state, "lost-work");
  if (headsOf(entry?.commits ?? []) === headsOf(commits)) return [];
  const choices: Choice[] = [
    { label: "land again", action: "approve" },
    { label: "leave out", action: "dismiss" },
  ];
  const opened = raise({ type: "lost-work", kind: "stop", item: null, text: textOf(state, commits), choices, commits });
  return [...(entry ? close(entry) : []), ...(commits.length > 0 ? opened : [])];
}

const headsOf = (commits: LostCommit[]): string => commits.map(({ change }) => change.head).join();

function textOf({ branches }: State, commits: LostCommit[]): string {
  const names = new Set([branches?.base, branches?.default]);
  const where = names.size > 1 ? `in neither ${[...names].join(" nor ")}` : `no longer in ${branches?.base}`;
  const rows = commits.slice(0, mostListed).map(({ change, subject }) => `- ${change.head.slice(0, 10)} ${subject}`);
  if (commits.length > mostListed) rows.push(`- and ${commits.length - mostListed} more`);
  return [
    `Work that had landed is ${where}. A branch was deleted or force-pushed.`,
    rows.join("\n"),
    "The mirror keeps these commits. Landing one again runs the checks, and calls a model only if its patch has to change.",
  ].join("\n\n");
}

/** Whether a person has said what is to become of a lost commit. */
export const isDealtWith = ({ answered }: State, item: string, sha: string): boolean =>
  `lost ${item} ${sha}` in answered;

export const titleToLandAgain = (commit: LostCommit): string => `${titleStart(commit)}again: ${commit.subject}`;

/** How the new issue is known for the one that lands a commit again. */
const titleStart = ({ change }: LostCommit): string => `Land ${change.head.slice(0, 10)} `;

/** Gives each new issue its lost commit. `plan` runs this too, since the tracker may list an issue while it is being filed. */
export function adoptLostWork({ state: { items, landingAgain } }: Pick<World, "state">): Event<"lost.adopted">[] {
  if (!landingAgain) return [];
  return Object.values(items).flatMap(({ id, step, issue }): Event<"lost.adopted">[] => {
    const commit = landingAgain.commits.find((lost) => issue.title.startsWith(titleStart(lost)));
    return commit && !step && issue.open ? [{ type: "lost.adopted", item: id, step: landingAgain.step, commit }] : [];
  });
}

export const lostReducers: Reducers = {
  on: {
    "lost.wanted"(state, { entry, step }) {
      const found = get(state.queue, entry) as Entry<"lost-work">;
      state.landingAgain = { step, commits: found.commits };
    },

    "lost.answered"(state, { commits }) {
      for (const { item, sha } of commits) state.answered[`lost ${item} ${sha}`] = true;
      // An older journal has no `lost.adopted`.
      for (const event of adoptLostWork({ state })) adopt(state, event);
      delete state.landingAgain;
    },

    "lost.adopted": adopt,
  },
};

function adopt(state: State, { item: id, step, commit: { base, change } }: Event<"lost.adopted">): void {
  const item = get(state.items, id);
  item.tree = { base, work: change.head, change: { ...change } };
  item.step = step;
  item.landedBefore = change.patch;
  item.approved.push(landGrant(change.patch));
}
