import type { Event } from "../../core/events.ts";
import { refusalNote } from "../../core/issue.ts";
import { get } from "../../core/lookup.ts";
import type { Reducers } from "../../core/reducers.ts";
import type { State } from "../../core/state.ts";
import { shadow } from "../../core/steps/assign.ts";
import { asOneLine, generalised, pathsOf } from "./drafts.ts";
import type { Correction } from "./events.ts";

const most = { corrections: 200, proposed: 50, offered: 200, findings: 100 };

/** The notes that are a person's own words, by kind. */
const sentBack: Record<string, string> = { person: "sent back", remarks: "asked for in the pull request" };

export const reducers: Reducers = {
  on: {
    "item.retried": noteSendBack,
    "item.moved": noteSendBack,

    "item.amended"(state, { item, edit }) {
      if (edit) keep(state, { item, text: asOneLine(edit.summary), paths: pathsOf("", edit.files), how: "amended" });
    },

    "assignment.ended"(state, { assignment, ending }) {
      const { item, task } = get(state.assignments, assignment);
      if (ending.kind !== "verdict" || task === shadow) return;
      for (const finding of ending.findings.slice(0, 20))
        keep(state, { item, text: generalised(finding), paths: pathsOf(finding, changedBy(state, item)) });
    },

    "lessons.proposed"({ lessons }, { lessons: fresh }) {
      lessons.findings = [...lessons.findings, ...lessons.corrections.filter(({ how }) => !how)].slice(-most.findings);
      lessons.corrections = [];
      lessons.proposed = [...lessons.proposed, ...fresh].slice(-most.proposed);
      lessons.offered = [...lessons.offered, ...fresh].slice(-most.offered);
    },

    "lesson.edited"({ lessons }, { lesson, text, paths }) {
      lessons.proposed = lessons.proposed.map((one) => (one.id === lesson ? { ...one, text, paths } : one));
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
  keep(state, { item, text: asOneLine(note.text), paths: pathsOf(note.text, changedBy(state, item)), how });
}

function keep({ lessons }: State, correction: Correction): void {
  lessons.corrections = [...lessons.corrections, correction].slice(-most.corrections);
}

function settle({ lessons }: State, { lesson, text }: { lesson: string; text: string }): void {
  // An older journal has no `lessons.proposed`, and what was settled in it must not be proposed again.
  if (!lessons.offered.some(({ id }) => id === lesson))
    lessons.offered.push({ id: lesson, text, paths: [], source: "" });
  lessons.proposed = lessons.proposed.filter(({ id }) => id !== lesson);
}
