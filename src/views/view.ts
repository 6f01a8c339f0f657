import type { Client } from "../api/client.ts";
import type { Name } from "../api/commands.ts";
import type { Status } from "../api/shapes.ts";
import { actionTypes } from "./actions.ts";
import { byHandActions } from "./by-hand.ts";
import type { Action, Known, Section, Source, View } from "./model.ts";
import { actionsOn, allSubjects, answersTo } from "./offers.ts";
import { recordActions } from "./record-actions.ts";
import { builds } from "./sections/builds.ts";
import { items } from "./sections/items.ts";
import { journal } from "./sections/journal.ts";
import { milestones } from "./sections/milestones.ts";
import { queue } from "./sections/queue.ts";
import { spend } from "./sections/spend.ts";
import { workers } from "./sections/workers.ts";

const core: View = {
  sections: [items, queue, workers, spend, journal, milestones, builds],
  actionTypes: [...actionTypes, ...byHandActions, ...recordActions],
};

/** The core's sections and actions, with those of the features. Sections with the same title become one. */
export function viewOf(features: { view?: Partial<View> }[]): View {
  const parts = [core, ...features.flatMap(({ view }) => view ?? [])];
  const byTitle = Map.groupBy(
    parts.flatMap(({ sections = [] }) => sections),
    ({ title }) => title,
  );
  return {
    sections: [...byTitle.values()].map((same) => same.reduce(merged)).sort((a, b) => a.position - b.position),
    actionTypes: parts.flatMap((part) => part.actionTypes ?? []),
  };
}

const merged = (first: Section, second: Section): Section => ({
  ...first,
  ...second,
  rows: (source) => [...first.rows(source), ...second.rows(source)],
  printed: (status) => [first, second].flatMap(({ printed }) => printed?.(status) ?? []),
});

/** An item can leave between a status and a read about it. Any other failed read is shown. */
export const mayHaveGone = (input: unknown): boolean => "item" in Object(input);

/** Works something out for a front end that can wait, with an answer to everything that it reads. */
export async function withAnswers<T>(known: Known, call: Client["call"], build: (source: Source) => T): Promise<T> {
  const answers = new Map<string, unknown>();
  const problems = [...known.status.problems];
  for (;;) {
    const asked: Promise<unknown>[] = [];
    const read: Source["read"] = (command, input) => {
      const key = JSON.stringify([command, input]);
      if (!answers.has(key)) {
        answers.set(key, undefined);
        const failed = (error: Error): unknown =>
          mayHaveGone(input) ||
          problems.push({ task: `reading ${command}`, error: error.message, since: new Date().toISOString() });
        asked.push(call(command, input).then((output) => answers.set(key, output), failed));
      }
      return answers.get(key) as never;
    };
    const built = build({ ...known, status: { ...known.status, problems }, read });
    if (asked.length === 0) return built;
    await Promise.all(asked);
  }
}

/** A status for a model, with what it could do now by calling one of `commands`. */
export function withActions(status: Status, { sections, actionTypes }: View, commands: Name[]): object {
  const source: Source = { status, actionTypes, read: () => undefined };
  const all: Action[] = [
    ...status.queue.flatMap((entry) => answersTo(entry, status)),
    ...allSubjects(sections, source).flatMap((subject) => actionsOn(subject, source)),
  ];
  const allowed = all.filter(
    ({ command, disabled, personOnly }) => commands.includes(command) && !disabled && !personOnly,
  );
  return {
    ...status,
    actions: allowed.map(({ action, label, command, input }) => ({ action, label, tool: command, input })),
  };
}
