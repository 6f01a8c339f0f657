import type { Effect } from "../effects.ts";
import type { Entry } from "../entry.ts";
import { greenChecks } from "../evidence.ts";
import { attempt } from "../failures.ts";
import { hasIssue, type Item } from "../item.ts";
import { entriesOf, isUnderWay } from "../lookup.ts";
import type { State } from "../state.ts";
import { shadow } from "../steps/assign.ts";
import { firstOf, type Rule, type World } from "../world.ts";
import { lastWrite } from "./state.ts";

export const stateLabels = {
  running: "pipeline:working",
  asking: "pipeline:needs-you",
  stopped: "pipeline:stopped",
} as const;

export type WriteBack = Effect<"write-back">;

export const questionKey = ({ id, at }: Entry): string => `question-${id}-${at}`;

export const signature = (role: string, model?: string): string => `— pipeline${model ? `, ${role} \`${model}\`` : ""}`;

/** Brings one issue at a time into line with its item. What to write comes from the state, so an outage loses nothing. */
export const writeBack: Rule = (world) => {
  const { state, profile, now, backedOff } = world;
  if (profile.tracker.kind === "local") return [];
  // Issues may be waiting behind an outage, so this is not idleness.
  if (state.stale?.passing) backedOff(now + profile.tracker.poll);
  if (isUnderWay(state, "write-back")) return [];

  const send = (wanted: WriteBack | undefined): ReturnType<Rule> => {
    const missing = wanted && unwritten(state, wanted);
    return missing ? attempt(world, missing) : [];
  };
  const forItems = firstOf(world.items, (item) => send(ofItem(state, item)));
  return forItems.length > 0 ? forItems : firstOf(Object.values(state.queue), (entry) => send(ofStranger(entry)));
};

/** Whether an item's issue shows all that it should. */
export function isWrittenBack({ state, profile }: World, item: Item): boolean {
  const wanted = profile.tracker.kind === "local" ? undefined : ofItem(state, item);
  return !wanted || !unwritten(state, wanted);
}

function unwritten(state: State, wanted: WriteBack): WriteBack | undefined {
  const { label, keys, failing, upTo } = lastWrite(state, wanted.issue);
  const notes = wanted.notes.filter(({ key }) => !keys.includes(key));
  // A person resumes by removing the stop label, so each new stop sets it again.
  const hasLabel = label === wanted.label && (label !== stateLabels.stopped || upTo === wanted.upTo);
  return hasLabel && notes.length === 0 && !failing ? undefined : { ...wanted, notes };
}

function ofStranger(entry: Entry): WriteBack | undefined {
  if (entry.type !== "stranger") return;
  return { kind: "write-back", issue: String(entry.number), label: "from-user", notes: [], landed: false, upTo: 0 };
}

function ofItem(state: State, item: Item): WriteBack | undefined {
  const { id, status, stepRun, landed } = item;
  const last = state.writtenBack[id];
  // The label is for the supervisor that has the issue now.
  if (item.ownership === "taken-over" && !landed) return;
  if (!hasIssue(item) || (!item.issue.open && !landed) || (status === "queued" && !last)) return;
  if (status === "closed" && last?.upTo === stepRun.id && !last.failing) return;
  const idle = status === "queued" || status === "closed" || (status === "running" && !item.tree) || !item.issue.open;
  const notes = [...evidence(item), ...questions(state, item), ...stop(item)];
  return {
    kind: "write-back",
    issue: id,
    label: idle ? null : stateLabels[entriesOf(state, item).some(({ held }) => held) ? "running" : status],
    notes,
    landed: landed !== null,
    upTo: stepRun.id,
  };
}

/** The first green run and each review step's READY. The rounds in between would be noise. */
function evidence({ checks, verdicts, done }: Item): WriteBack["notes"] {
  const green = Object.values(checks).find(({ failure }) => failure === null);
  const checked = green && {
    key: `checked-${green.sha}`,
    text: `Checked ${green.sha.slice(0, 10)}: ${greenChecks(green).join(", ")}.\n\n${signature("coder", done?.model)}`,
  };
  const reviewed = verdicts
    .filter(({ verdict, task }) => verdict === "READY" && task !== shadow)
    .map(({ step, task, sha, model }) => ({
      key: `reviewed-${step}-${task}-${sha}`,
      text: `Reviewed ${sha.slice(0, 10)}: READY.\n\n${signature("reviewer", model)}`,
    }));
  return checked ? [checked, ...reviewed] : reviewed;
}

function questions(state: State, item: Item): WriteBack["notes"] {
  if (item.status !== "asking") return [];
  return entriesOf(state, item)
    .flatMap((entry) => (entry.type === "question" && !entry.held ? entry : []))
    .map((entry) => {
      const { role = "", model } = state.assignments[entry.assignment] ?? {};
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
