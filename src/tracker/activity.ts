import type { EntryDraft } from "../core/entry.ts";
import type { Event } from "../core/events.ts";
import type { State } from "../core/state.ts";
import { close, raise } from "../core/world.ts";
import type { Activity, Finished, Stranger } from "./tracker.ts";

/** The events for what people did on the tracker. `before` is the state in which it was asked. */
export function activityEvents(
  state: State,
  before: State,
  { strangers, finished, replies, resumed }: Activity,
): Event[] {
  const answers = replies.flatMap(({ entry, text }): Event[] => {
    const choices = state.queue[entry]?.choices;
    if (!choices) return [];
    const picked = /^\d+\.?$/.test(text) ? choices[Number.parseInt(text, 10) - 1] : undefined;
    return [{ type: "entry.closed", entry, answer: picked?.label ?? text }];
  });
  const retries = resumed
    // A label that changes on an issue that another supervisor has taken over is that one's doing.
    .filter((id) => state.items[id]?.ownership !== "taken-over")
    .filter((id) => state.items[id]?.stepRun.id === before.items[id]?.stepRun.id)
    .map((item): Event => ({ type: "item.retried", item }));

  const wanted = [...strangers.map(triage), ...finished.map(proposal)].filter(({ source }) => !state.answered[source]);
  const shown = Object.values(state.queue).filter(({ type }) => type === "stranger" || type === "finished");
  const gone = shown.filter(({ source }) => !wanted.some((entry) => entry.source === source));
  const added = wanted.filter(({ source }) => !shown.some((entry) => entry.source === source));
  return [...answers, ...retries, ...gone.flatMap(close), ...added.flatMap(raise)];
}

const triage = ({ number, author, url }: Stranger): EntryDraft & { source: string } => ({
  type: "stranger",
  kind: "triage",
  item: null,
  text: `#${number} is by ${author}, who is not an allowed user. Read it at ${url}\nTo have it done, answer in your own words: the first line is the title of a new issue, and the rest its body.`,
  choices: [{ label: "ignore", action: "dismiss" }],
  source: `stranger ${number}`,
  number,
});

const proposal = ({ kind, number, title }: Finished): EntryDraft & { source: string } => ({
  type: "finished",
  kind: "approval",
  item: null,
  text: `Every issue ${kind === "parent" ? `under #${number}` : "in the milestone"} "${title}" is closed. Close it too?`,
  choices: [
    { label: "close", action: "approve" },
    { label: "leave open", action: "dismiss" },
  ],
  source: `${kind} ${number}`,
  group: kind,
  number,
});
