import type { Event } from "../../core/events.ts";
import { refusalNote } from "../../core/issue.ts";
import { get } from "../../core/lookup.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";
import { shadow } from "../../core/steps/assign.ts";
import { areAlike, asOneLine, fewPaths, generalised, idOf, pathsOf, wordsOf } from "./drafts.ts";
import type { Lesson } from "./events.ts";

const most = { proposed: 50, offered: 200, findings: 100 };

/** The notes that are a person's own words, by kind. */
const sentBack: Record<string, string> = { person: "sent back", remarks: "asked for in the pull request" };

// Proposals are only a record of corrections, and move nothing. So they need no rule, and no running supervisor.
export const reducers: Reducers = {
  on: {
    "item.retried": noteSendBack,
    "item.moved": noteSendBack,

    "item.amended"(state, { item, edit }) {
      if (!edit) return;
      propose(state, { text: asOneLine(edit.summary), paths: pathsOf("", edit.files), source: `amended on #${item}` });
    },

    "assignment.ended"(state, { assignment, ending }) {
      const { item, task } = get(state.assignments, assignment);
      if (ending.kind !== "verdict" || task === shadow) return;
      for (const finding of ending.findings.slice(0, 20)) noteFinding(state, item, finding);
    },

    "lesson.edited"({ lessons }, { lesson, text, paths }) {
      Object.assign(lessons.proposed.find(({ id }) => id === lesson) ?? {}, { text, paths });
    },
    "lesson.accepted": settle,
    "lesson.dropped": settle,
  },
};

const changedBy = (state: State, item: string): string[] => get(state.items, item).tree?.change?.files ?? [];

function noteSendBack(state: State, { item, note }: Event<"item.retried" | "item.moved">): void {
  const how = note && sentBack[note.kind];
  // A bare no to an approval quotes the question, and gives no reason.
  if (!how || note.text.startsWith(refusalNote)) return;
  const paths = pathsOf(note.text, changedBy(state, item));
  propose(state, { text: asOneLine(note.text), paths, source: `${how} on #${item}` });
}

function noteFinding(state: State, item: string, finding: string): void {
  const { lessons } = state;
  const text = generalised(finding);
  const seen = { item, words: wordsOf(text), paths: pathsOf(finding, changedBy(state, item)) };
  const earlier = lessons.findings.find((other) => other.item !== item && areAlike(other.words, seen.words));
  if (earlier && !lessons.offered.some(({ words }) => areAlike(words, seen.words))) {
    const paths = fewPaths([...earlier.paths, ...seen.paths]);
    propose(state, { text, paths, source: `found in review of #${earlier.item} and #${item}` });
  }
  lessons.findings = [...lessons.findings, seen].slice(-most.findings);
}

/** The same words for the same paths are proposed once, whatever became of them. */
function propose({ lessons }: State, draft: Omit<Lesson, "id">): void {
  const [words, { paths }] = [wordsOf(draft.text), draft];
  const offered = lessons.offered.filter((other) => other.words === words);
  const isOffered = (path: string): boolean => offered.some((other) => other.paths.includes(path));
  if (!words || (offered.length > 0 && paths.every(isOffered))) return;
  lessons.proposed = [...lessons.proposed, { id: idOf(draft), ...draft }].slice(-most.proposed);
  lessons.offered = [...lessons.offered, { words, paths }].slice(-most.offered);
}

function settle({ lessons }: State, { lesson }: { lesson: string }): void {
  lessons.proposed = lessons.proposed.filter(({ id }) => id !== lesson);
}
