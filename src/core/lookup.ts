import type { Profile } from "../profile/schema.ts";
import type { Step } from "../profile/steps.ts";
import type { Effect, EffectKind, OpenEffect } from "./effects.ts";
import type { Entry, EntryType } from "./entry.ts";
import type { CheckRun } from "./evidence.ts";
import type { Item } from "./item.ts";
import type { State } from "./state.ts";
import { sumUsage, type Usage } from "./usage.ts";
import type { Assignment, Message, Worker } from "./worker.ts";

/** A value that must be there. */
export function get<Value>(record: Record<string, Value>, id: string): Value {
  const value = record[id];
  if (value === undefined) throw new Error(`"${id}" is not known`);
  return value;
}

/** The branch of the remote that holds an item's work. */
export const itemBranch = (item: string): string => `pipeline/${item}`;

/** The base's name. The profile has "HEAD" where that is whichever branch the remote has as its default. */
export const baseName = ({ state, profile }: { state: State; profile: Profile }): string =>
  profile.project.base === "HEAD" ? (state.branches?.base ?? "the default branch") : profile.project.base;

/** The step that an item is at, if the profile still has it. */
export const stepOf = ({ steps }: Profile, { step }: Pick<Item, "step">): Step | undefined =>
  steps.find(({ name }) => name === step);

/** The first step of a kind that every flow has. */
export const firstStep = ({ steps }: Profile, kind: "checks" | "land" | "close"): Step =>
  steps.find((step) => step.kind === kind) as Step;

/** The run of the checks on an item's present commit. */
export const currentChecks = ({ checks, tree }: Item): CheckRun | undefined => checks[tree?.change?.head ?? ""];

export const usageOf = (item: Pick<Item, "spend"> | undefined): Usage => sumUsage(Object.values(item?.spend ?? {}));

export const itemList = (ids: string[]): string => ids.map((id) => `#${id}`).join(", ");

export const assignmentsOf = (state: State, item: Item): Assignment[] =>
  item.step === null ? [] : Object.values(state.assignments).filter((assignment) => assignment.item === item.id);

export const entriesOf = ({ queue }: State, item: Item): Entry[] => entriesWith(queue, "item", item.id);

export const entryOfType = <Type extends EntryType>({ queue }: State, type: Type): Entry<Type> | undefined =>
  entriesWith(queue, "type", type)[0] as Entry<Type> | undefined;

/** The entry that a source has raised, if it has. */
export const entryFrom = ({ queue }: State, source: string): Entry | undefined =>
  entriesWith(queue, "source", source)[0];

const indexes = {
  item: new WeakMap<State["queue"], Map<unknown, Entry[]>>(),
  type: new WeakMap<State["queue"], Map<unknown, Entry[]>>(),
  source: new WeakMap<State["queue"], Map<unknown, Entry[]>>(),
};

/** Every item may have an entry, so a search for each would be quadratic. Only a queue that `apply` has frozen is indexed. */
function entriesWith(queue: State["queue"], key: keyof typeof indexes, value: string): Entry[] {
  let index = indexes[key].get(queue);
  if (!index) {
    if (!Object.isFrozen(queue)) return Object.values(queue).filter((entry) => entry[key] === value);
    index = Map.groupBy(Object.values(queue), (entry) => entry[key]);
    indexes[key].set(queue, index);
  }
  return index.get(value) ?? [];
}

/** The open effects of some kinds. */
export const underWay = <Kind extends EffectKind>({ effects }: State, ...kinds: Kind[]): OpenEffect<Kind>[] =>
  Object.values<{ kind: EffectKind }>(effects).filter(({ kind }) => kinds.includes(kind as Kind)) as OpenEffect<Kind>[];

export const isUnderWay = (state: State, ...kinds: EffectKind[]): boolean => underWay(state, ...kinds).length > 0;

/** The open effects that hold an item at its step. */
export const itemEffects = ({ effects }: State): Extract<OpenEffect, { item: string }>[] =>
  Object.values(effects).filter((effect) => "item" in effect);

/** The items that are being put on the base, which cannot be called back. */
export const beingPushed = ({ effects }: State): string[] => Object.values(effects).flatMap(({ lands = [] }) => lands);

export const itemOf = (effect?: Effect): string | null => (effect && "item" in effect ? effect.item : null);

export const messagesTo = (state: State, worker: Worker): Message[] =>
  Object.values(state.messages).filter((message) => message.worker === worker.name);

/** Idle means settled after the latest message. */
export function workerState(state: State, worker: Worker): "starting" | "busy" | "idle" | "exited" {
  if (worker.exit) return "exited";
  const awaited = messagesTo(state, worker).some((message) => !message.undelivered);
  if (worker.window ? !worker.window.ready || !worker.window.pane : awaited) return "starting";
  return worker.busy || awaited ? "busy" : "idle";
}

/** Whether its window is being opened, typed into or closed. */
export const isHandled = (state: State, worker: Worker): boolean =>
  Object.values(state.effects).some((effect) => "worker" in effect && effect.worker === worker.name);

export const providerOf = (model: string): string => model.slice(0, model.indexOf("/"));

/** Whether an entry can be answered in one's own words, besides by its options. */
export const takesWords = ({ kind }: { kind: string }): boolean => kind === "question" || kind === "triage";
