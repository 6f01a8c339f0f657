import type { Choice, Entry } from "../entry.ts";
import type { Event } from "../events.ts";
import { type LostCommit, landGrant } from "../evidence.ts";
import { entryOfType, get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { close, raise } from "../world.ts";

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

export const lostReducers: Reducers = {
  on: {
    "lost.wanted"(state, { entry, step }) {
      const found = get(state.queue, entry) as Entry<"lost-work">;
      state.landingAgain = { step, commits: found.commits };
    },

    "lost.answered"(state, { commits }) {
      for (const { item, sha } of commits) state.answered[`lost ${item} ${sha}`] = true;
      delete state.landingAgain;
    },

    // The tracker may report the new issue before the command that files it does. Its item gets the lost work either way.
    "issue.seen"({ items, landingAgain }, { issue }) {
      const lost = landingAgain?.commits.find((commit) => issue.title.startsWith(titleStart(commit)));
      const item = items[issue.id];
      if (!landingAgain || !lost || !item || item.step) return;
      const { base, change } = lost;
      item.tree = { base, work: change.head, change: { ...change } };
      item.step = landingAgain.step;
      item.landedBefore = change.patch;
      item.approved.push(landGrant(change.patch));
    },
  },
};
