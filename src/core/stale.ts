import { notice } from "./entry.ts";
import type { Event } from "./events.ts";
import { isHoldsGrant } from "./evidence.ts";
import { checkInputs, isEdited, issueTextOf } from "./inputs.ts";
import type { IssueText } from "./issue.ts";
import type { Item } from "./item.ts";
import { enter } from "./items/state.ts";
import { assignmentsOf, beingPushed, currentChecks, get, itemList } from "./lookup.ts";
import { addEntry } from "./queue/state.ts";
import type { Reducers } from "./reducers.ts";
import type { State } from "./state.ts";
import { addMessage } from "./workers/state.ts";
import { firstOf, type Rule, type World } from "./world.ts";

// The one rule that voids evidence whose inputs have changed.

type Voiding = Event<"evidence.voided">;

export const voidStaleEvidence: Rule = (world) => {
  const pushed = beingPushed(world.state);
  return firstOf(world.open, (item) => {
    if (!item.step || item.landed || item.status === "stopped" || pushed.includes(item.id)) return [];
    return isEdited(item) ? afterEdit(world, item) : afterNewChecks(world, item);
  });
};

/** Whether all that an item's evidence was judged on is as it was. */
export const evidenceStands = (world: Pick<World, "state" | "profile" | "features">, item: Item): boolean =>
  item.issue.open && !world.state.outside.includes(item.id) && !isEdited(item) && !changedInput(world, item);

function afterEdit({ state, profile: { steps } }: World, item: Item): Event[] {
  const voiding: Voiding = { type: "evidence.voided", item: item.id, input: "issue" };
  const place = steps.findIndex(({ name }) => name === item.step);
  if (steps[place]?.kind === "close") return [];
  if (item.children.length > 0) return [{ ...voiding, notice: editedAfterSplit(item) }];
  // A coder that is at work is told in its turn, which keeps what it has learnt.
  const writer = assignmentsOf(state, item).find(({ writes, parked }) => writes && !parked);
  if (writer) return writer.prepared ? [voiding] : [];
  const firstWriter = steps.findIndex(({ writes }) => writes);
  const back = steps[place]?.writes ? place : place < firstWriter ? 0 : firstWriter;
  return [{ ...voiding, step: steps[back]?.name }];
}

const editedAfterSplit = ({ id, children }: Item): string =>
  `#${id} was edited after it was split. Edit its parts too: ${itemList(children)}.`;

function afterNewChecks(world: World, item: Item): Event[] {
  const input = changedInput(world, item);
  // An effect that is backing off keeps its reason. It confirms the evidence itself if it lands anything.
  if (!input || item.stepRun.failure) return [];
  const { steps } = world.profile;
  const place = steps.findIndex(({ name }) => name === item.step);
  const checks = steps.findIndex(({ kind }) => kind === "checks");
  const voiding: Voiding = { type: "evidence.voided", item: item.id, input };
  if (input === "scripts" && place > checks && !steps[place]?.writes)
    return [{ ...voiding, step: steps[checks]?.name }];
  // A model's turn is left to finish. The checks run again before the landing.
  const kind = steps[place]?.kind;
  return [kind === "checks" || kind === "land" ? { ...voiding, step: item.step as string } : voiding];
}

function changedInput(world: Pick<World, "state" | "profile" | "features">, item: Item): Voiding["input"] | undefined {
  const run = currentChecks(item);
  if (!run) return;
  // Version 0.1.0 recorded no inputs, so its runs are repeated once, just before the landing.
  if (!run.inputs) return world.state.landing === item.id ? "commands" : undefined;
  const now = checkInputs(world, item);
  if (run.inputs.protected !== now.protected) return "protected";
  if (run.inputs.scripts !== now.scripts) return "scripts";
  if (run.inputs.commands !== now.commands || (run.inputs.excused && !now.excused)) return "commands";
}

export const staleReducers: Reducers = {
  on: {
    "evidence.voided"(state, { item: id, input, step, notice: text }, at) {
      const item = get(state.items, id);
      delete item.checks[item.tree?.change?.head ?? ""];
      if (input === "protected") item.approved = item.approved.filter((grant) => !isHoldsGrant(grant));
      if (input === "issue") takeEdit(state, item, step === undefined);
      // An older line lacks the notice that it gave, and the ids of later entries depend on that.
      const isOfSplit = input === "issue" && !step && item.children.length > 0;
      if (text || isOfSplit) addEntry(state, notice(null, text ?? editedAfterSplit(item)), at);
      if (step === undefined) return;
      if (step !== item.step) item.note = null;
      item.step = step;
      enter(state, item, "running", at);
    },
  },
};

/** Verdicts name the text that they were given on, so they need no voiding. */
function takeEdit(state: State, item: Item, staysAtStep: boolean): void {
  const before = item.workedFrom as IssueText;
  item.editedFrom ??= before;
  item.workedFrom = issueTextOf(item);
  item.approved = item.approved.filter((grant) => grant === "write-up");
  Object.assign(item, { checks: {}, retries: {}, voided: item.verdicts.length });
  if (!staysAtStep) return;
  const writer = assignmentsOf(state, item).find(({ writes }) => writes);
  if (writer) addMessage(state, writer.worker, { edited: [before, item.workedFrom] });
}

export const voidedBecause: Record<Voiding["input"], string> = {
  issue: "its issue was edited, so its checks and reviews no longer count",
  commands: "the checks have changed, so they will run again",
  protected: "the protected paths have changed, so the checks will run again",
  scripts: "the script steps have changed, so they will run again",
};
