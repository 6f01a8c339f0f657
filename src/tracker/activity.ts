import type { EntryDraft } from "../core/entry.ts";
import type { Event } from "../core/events.ts";
import type { State } from "../core/state.ts";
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
    // A label that changes on an issue claimed elsewhere is its holder's doing.
    .filter((id) => !state.items[id]?.claim?.lost)
    .filter((id) => state.items[id]?.stepRun.id === before.items[id]?.stepRun.id)
    .map((item): Event => ({ type: "item.retried", item }));

  const wanted = [...strangers.map(triage), ...finished.map(proposal)].filter(({ source }) => !state.settled[source]);
  const shown = Object.values(state.queue).filter(({ subject }) =>
    /^(stranger|milestone|parent)$/.test(subject?.kind ?? ""),
  );
  const gone = shown.filter(({ source }) => !wanted.some((entry) => entry.source === source));
  const added = wanted.filter(({ source }) => !shown.some((entry) => entry.source === source));
  return [
    ...answers,
    ...retries,
    ...gone.map(({ id }): Event => ({ type: "entry.closed", entry: id })),
    ...added.map((entry): Event => ({ type: "entry.opened", entry })),
  ];
}

const triage = ({ number, author, url }: Stranger): EntryDraft & { source: string } => ({
  kind: "triage",
  item: null,
  text: `#${number} is by ${author}, who is not an allowed user. Read it at ${url}\nTo have it done, answer in your own words: the first line is the title of a new issue, and the rest its body.`,
  choices: [{ label: "ignore", action: "dismiss" }],
  source: `stranger ${number}`,
  subject: { kind: "stranger", number },
});

const proposal = ({ kind, number, title }: Finished): EntryDraft & { source: string } => ({
  kind: "approval",
  item: null,
  text: `Every issue ${kind === "parent" ? `under #${number}` : "in the milestone"} "${title}" is closed. Close it too?`,
  choices: [
    { label: "close", action: "approve" },
    { label: "leave open", action: "dismiss" },
  ],
  source: `${kind} ${number}`,
  subject: { kind, number },
});
