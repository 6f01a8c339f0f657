import type { Entry, Status } from "../api/shapes.ts";
import { takesWords } from "../core/lookup.ts";
import { landing, sendingBack, settingCap } from "./actions.ts";
import type { Action, Block, Known, Section, Source, Subject } from "./model.ts";
import { present } from "./parts.ts";

/** The actions on one subject, disabled ones included. */
export const actionsOn = (subject: Subject, { status, actionTypes }: Known): Action[] =>
  actionTypes.flatMap(({ action, command, key, on, offer }) => {
    const offered = subject[on] && offer(subject[on] as never, status);
    return offered ? { action, command, key, ...offered } : [];
  });

/** The project, each section, and what each row is about. */
export const allSubjects = (sections: Section[], source: Source): Subject[] => [
  { project: true },
  ...sections.flatMap(({ title, rows }) => [
    { section: title },
    ...rows(source).flatMap(({ subject }) => subject ?? []),
  ]),
];

/** An item, with its queue entries and its workers. A busy worker comes before an idle one. */
export function subjectsOf(id: string, { items, queue, workers }: Status): Subject[] {
  const attached = workers.filter(({ item, pane }) => item === id && pane);
  return [
    ...queue.filter(({ item }) => item === id).map((entry) => ({ entry })),
    { item: items.find((item) => item.id === id) },
    ...attached.sort((a, b) => Number(b.state === "busy") - Number(a.state === "busy")).map((worker) => ({ worker })),
  ];
}

/** The actions on some subjects, but for those that their queue entries offer as options. */
export function actionsBlock(subjects: Subject[], known: Known): Extract<Block, { kind: "actions" }> {
  const options = subjects.flatMap(({ entry }) => (entry ? answersTo(entry, known.status) : []));
  const actions = subjects.flatMap((subject) => actionsOn(subject, known));
  return {
    kind: "actions",
    actions: actions.filter(({ action }) => !options.some((other) => other.action === action)),
  };
}

export const answerTitle = ({ id, item }: Entry): string => `Answer ${item ? `#${item}` : id}`;

/** The ways to answer a queue entry: its options, and an answer in words if it takes one. */
export function answersTo(entry: Entry, status: Status): Action[] {
  const { id, item, kind, text, choices } = entry;
  const reply: Action = {
    action: "answer",
    label: "Write an answer",
    command: "answer",
    input: { question: id, words: true },
    dialog: {
      title: answerTitle(entry),
      about: text,
      fields: [{ name: "text", label: "Your answer", kind: "text" }],
      confirm: "Answer",
    },
    primary: choices.length === 0,
  };
  return present(
    ...choices.map((choice, index) => optionOf(entry, choice, index + 1, status)),
    takesWords(entry) && reply,
    kind === "budget" && !item && { action: "raise-cap", command: "cap", ...settingCap, primary: true },
  );
}

/** Some options deserve more than a click: the evidence first, a note, or a yes to what is hard to undo. */
function optionOf(entry: Entry, { action, label }: Entry["choices"][number], option: number, status: Status): Action {
  const { id, item, kind, text } = entry;
  // The options of a question are its worker's words, and none of them is ours to favour.
  const shown = { label, option, primary: option === 1 && action !== "reply" };
  if (item && action === "send-back") return { action, command: "send-back", ...sendingBack(item), ...shown };
  if (kind === "land" && action === "approve")
    return { action: "land", command: "land", ...landing(entry, status), ...shown };
  // It names the entry, so a yes cannot reach one that has replaced it.
  const answer: Action = { action, command: "answer", input: { question: id, text: String(option) }, ...shown };
  if (action === "abandon") {
    const about = "It is closed without landing. Its work is kept.";
    return { ...answer, primary: false, dialog: { title: `Abandon #${item}?`, about, confirm: "Abandon" } };
  }
  // A choice between several ways is not offered again: to say no, or to change the base after a stop, as by a revert.
  if (entry.choices.length > 1 && (action === "dismiss" || (kind === "stop" && action === "approve")))
    return { ...answer, dialog: { title: `Answer "${label}"?`, about: text, confirm: "Yes" } };
  if (kind !== "approval" || action !== "approve") return answer;
  const shows = item ? ({ item, report: "approval" } as const) : undefined;
  return {
    ...answer,
    dialog: { title: `Approve ${item ? `#${item}` : "this"}?`, about: text, shows, confirm: "Approve" },
  };
}
