import type { Events } from "../events.ts";
import type { Item } from "../item.ts";
import { get } from "../lookup.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import { shadow } from "../steps/assign.ts";
import { sumUsage } from "../usage.ts";

const keptAnswers = 200;
const day = 86_400_000;

export const archiveReducers: Reducers = {
  on: {
    archived(state, { items, days }, at) {
      for (const id of items) {
        summarize(state, get(state.items, id));
        delete state.items[id];
      }
      for (const name of days) delete state.days[name];
      state.archive.mark = `${state.seq} ${at}`;
      dropLeftovers(state, at);
    },
    // By now the issue is a new item. It takes over what a reopened item would keep.
    "issue.seen"(state, { issue, earlier, replacesArchived }, at) {
      // This leaves the archive behind, and the old item gets another id when it is made again.
      if (replacesArchived) state.archive.mark = `${state.seq} ${at}`;
      if (!earlier) return;
      const item = get(state.items, issue.id);
      item.spend = structuredClone(earlier.spend);
      if (earlier.residue) item.note = { kind: "step", text: `Part has landed. Left to do: ${earlier.residue}` };
      countInMilestone(state, earlier, -1);
    },
  },
};

type Earlier = NonNullable<Events["issue.seen"]["earlier"]>;

/** What matters of an archived item when its issue is opened again. */
export const earlierOf = ({ spend, done, issue, landed }: Item): Earlier => ({
  spend,
  residue: done?.residue ?? null,
  milestone: issue.milestone,
  landed: landed !== null,
});

/** False if the archive cannot hold an item, so that a new issue need not be searched for there. */
export const mayBeArchived = ({ archive }: State, id: string): boolean =>
  archive.mark !== null && !(Number(id) > archive.highest);

/** For each of an item's shadow reviews, whether it agreed with the binding one. */
export const shadowAgreements = ({ verdicts }: Item): boolean[] =>
  verdicts.flatMap((mine) => {
    const binding =
      mine.task === shadow &&
      verdicts.find(({ task, step, sha }) => task !== shadow && step === mine.step && sha === mine.sha);
    return binding ? [binding.verdict === mine.verdict] : [];
  });

function summarize(state: State, item: Item): void {
  const { archive } = state;
  archive.highest = Math.max(archive.highest, Number(item.id) || 0);
  countInMilestone(state, earlierOf(item), 1);
  for (const agreed of shadowAgreements(item)) {
    archive.shadow.compared += 1;
    archive.shadow.agreed += Number(agreed);
  }
  for (const { question, answer, by } of item.answers) if (!by) archive.answers.push({ id: item.id, question, answer });
  if (archive.answers.length > keptAnswers) archive.answers = archive.answers.slice(-keptAnswers);
}

function countInMilestone({ archive }: State, { milestone, spend, landed }: Earlier, sign: 1 | -1): void {
  if (milestone === null) return;
  if (!archive.milestones.some(({ name }) => name === milestone))
    archive.milestones.push({ name: milestone, closed: 0, landed: 0, usd: 0 });
  for (const total of archive.milestones.filter(({ name }) => name === milestone)) {
    total.closed += sign;
    total.landed += landed ? sign : 0;
    total.usd += sign * sumUsage(Object.values(spend)).usd;
  }
  archive.milestones = archive.milestones.filter(({ closed }) => closed > 0);
}

/** Forgets the writes to issues that nothing refers to any more, and failures that nothing has tried again. */
function dropLeftovers(state: State, at: number): void {
  const asked = new Set(
    Object.values(state.queue).flatMap((entry) => (entry.type === "stranger" ? String(entry.number) : [])),
  );
  for (const id of Object.keys(state.writtenBack)) if (!state.items[id] && !asked.has(id)) delete state.writtenBack[id];
  for (const [key, { retryAt }] of Object.entries(state.failures))
    if (Number(retryAt) < at - day) delete state.failures[key];
}
