import type { Entry } from "../entry.ts";
import type { Item } from "../item.ts";
import { entriesOf, isUnderWay } from "../lookup.ts";
import { isWithManager } from "../manager.ts";
import type { State } from "../state.ts";
import { shadow } from "../steps/seats.ts";
import { firstOf, type Rule, start } from "../world.ts";
import { mayTryAgain } from "./outages.ts";

export const stateLabels = {
  running: "pipeline:working",
  asking: "pipeline:needs-you",
  stopped: "pipeline:stopped",
} as const;

/** What an issue should show. It names no `item`, and so holds none at its step. `upTo` is the stepRun that it describes. */
export type WriteBack = {
  kind: "write-back";
  issue: string;
  label: string | null;
  notes: { key: string; text: string }[];
  landed: boolean;
  upTo: number;
};

export const questionKey = ({ id, at }: Entry): string => `question-${id}-${at}`;

export const signature = (role: string, model?: string): string => `— pipeline${model ? `, ${role} \`${model}\`` : ""}`;

/** Brings one issue at a time into line with its item. What to write comes from the state, so an outage loses nothing. */
export const writeBack: Rule = (world) => {
  const { state, profile, now, due, backedOff } = world;
  if (profile.tracker.kind === "local") return [];
  // Issues may be waiting behind an outage, so this is not idleness.
  if (state.stale?.passing) backedOff(now + profile.tracker.poll);
  if (isUnderWay(state, "write-back")) return [];

  const send = (wanted: WriteBack | undefined): ReturnType<Rule> => {
    if (!wanted) return [];
    const { label = null, keys = [], failure, upTo } = state.told[wanted.issue] ?? {};
    const notes = wanted.notes.filter(({ key }) => !keys.includes(key));
    const settled = label === wanted.label && (!label || upTo === wanted.upTo || label !== stateLabels.stopped);
    if (settled && notes.length === 0 && !failure) return [];
    if (failure?.passing && !mayTryAgain(world, failure)) return [];
    if (failure && !failure.passing && !due(failure.at + 900_000)) return [];
    return start({ ...wanted, notes });
  };
  const forItems = firstOf(world.items, (item) => send(ofItem(state, item)));
  return forItems.length > 0 ? forItems : firstOf(Object.values(state.queue), (entry) => send(ofStranger(entry)));
};

function ofStranger({ subject }: Entry): WriteBack | undefined {
  if (subject?.kind !== "stranger") return;
  return { kind: "write-back", issue: String(subject.number), label: "from-user", notes: [], landed: false, upTo: 0 };
}

function ofItem(state: State, item: Item): WriteBack | undefined {
  const { id, status, stepRun, landed } = item;
  const told = state.told[id];
  // The issue's label is for whoever holds its claim.
  if (item.claim?.lost && !landed) return;
  if (item.merges || (!item.issue.open && !landed) || (status === "queued" && !told)) return;
  if (status === "closed" && told?.upTo === stepRun.id && !told.failure) return;
  const idle = status === "queued" || status === "closed" || (status === "running" && !item.tree) || !item.issue.open;
  const notes = [...evidence(item), ...questions(state, item), ...stop(item)];
  return {
    kind: "write-back",
    issue: id,
    label: idle ? null : stateLabels[entriesOf(state, item).some(isWithManager) ? "running" : status],
    notes,
    landed: landed !== null,
    upTo: stepRun.id,
  };
}

/** The first green run and each review step's READY. The rounds in between would be noise. */
function evidence({ checks, verdicts, done }: Item): WriteBack["notes"] {
  const green = Object.values(checks).find(({ failure }) => failure === null);
  const passed = green?.rungs.filter(({ result }) => result === "green").map(({ name }) => name);
  const checked = green && {
    key: `checked-${green.sha}`,
    text: `Checked ${green.sha.slice(0, 10)}: ${passed?.join(", ")}.\n\n${signature("coder", done?.model)}`,
  };
  const reviewed = verdicts
    .filter(({ verdict, seat }) => verdict === "READY" && seat !== shadow)
    .map(({ step, seat, sha, model }) => ({
      key: `reviewed-${step}-${seat}-${sha}`,
      text: `Reviewed ${sha.slice(0, 10)}: READY.\n\n${signature("reviewer", model)}`,
    }));
  return checked ? [checked, ...reviewed] : reviewed;
}

function questions(state: State, item: Item): WriteBack["notes"] {
  if (item.status !== "asking") return [];
  return entriesOf(state, item)
    .filter((entry) => entry.kind === "question" && !isWithManager(entry))
    .map((entry) => {
      const { role = "", model } = state.assignments[entry.assignment ?? ""] ?? {};
      const options = entry.choices.map(({ label }, index) => `${index + 1}. ${label}`).join("\n");
      const how = `Reply here to answer${options && ", in words or with a number"}.`;
      return {
        key: questionKey(entry),
        text: [entry.text, options, how, signature(role, model)].filter(Boolean).join("\n\n"),
      };
    });
}

function stop({ id, status, step, reason, since, done }: Item): WriteBack["notes"] {
  if (status !== "stopped") return [];
  const how = `The work is kept. To resume, remove the label \`${stateLabels.stopped}\`, or run \`pipeline retry ${id}\`.`;
  const text = `Stopped${step ? ` at ${step}` : ""}: ${reason?.slice(0, 1500)}\n\n${how}\n\n${signature("coder", done?.model)}`;
  return [{ key: `stopped-${since}`, text }];
}
