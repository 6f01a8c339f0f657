import type { Profile } from "../profile/schema.ts";
import type { Step } from "../profile/steps.ts";
import type { Effect } from "./effects.ts";
import type { Entry, EntryDraft } from "./entry.ts";
import type { Event } from "./events.ts";
import type { Change, Tree } from "./evidence.ts";
import type { EffectFields, FieldsByTag } from "./fields.ts";
import type { Item } from "./item.ts";
import type { Reducers } from "./reducers.ts";
import type { State } from "./state.ts";
import type { Trigger } from "./timers/triggers.ts";
import type { Assignment } from "./worker.ts";

/** The value of `only` for a command that moves no item. */
export const noItem: string = "";

export type Circumstances = {
  /** Set when a command runs the loop for a moment: only this item may land and close, and no agent starts. */
  only?: string;
  /** What the machine is short of. It is asked only when something is about to start. */
  shortage?: () => string | undefined;
};

/** All that a rule may read, and what it may leave behind: a time to wake, and why an item waits. */
export type World = Circumstances & {
  state: State;
  profile: Profile;
  features: FeatureRules[];
  now: number;
  /** Every item, and those that are not closed. */
  items: Item[];
  open: Item[];
  /** The open items that hold their files. */
  holding: Item[];
  /** The assignments that take a slot. One that waits for a person or for money takes none. */
  active: Assignment[];
  /** Why no model may be called by anyone now. Reading it makes the loop wake when that ends. */
  readonly outOfMoney: string | undefined;
  /** Whether a time has come. If not, the loop wakes then. */
  due(at: number): boolean;
  /** `due`, for a delay after which work goes on by itself. Until then the pipeline does not count as idle. */
  backedOff(until: number): boolean;
  waits: Map<string, string>;
  /** The items found so far to be waiting for files, in order. */
  inLine: Item[];
  /** The items found so far to be waiting for work that is being done elsewhere, such as a run of CI. */
  workedOnElsewhere: Item[];
};

/** A rule gives the events that should happen next, or none. */
export type Rule = (world: World) => Event[];

/** An item at a step. */
export type At = { world: World; item: Item; step: Step };

/** Events, none while the step is at work, or the reason why the item waits. */
export type Decision = Event[] | string;

/** What the log says of an event: the item that it concerns, and the words. */
export type Said = [item: string | null | undefined, text: string] | undefined;

/** What sets a timer off, and in words what it runs. */
export type Timing = { name: string; on?: Trigger; cron?: string; zone?: string; host?: string; run: string };

/** A role whose one worker has no item, and helps the maintainer. Its cap is for a day. */
export type Assistant = {
  role: string;
  models(profile: Profile): string[];
  /** Whether it sees workers' questions before the maintainer does. */
  takesQuestions(profile: Profile): boolean;
};

/** The pure part of a feature. A hook that gives nothing leaves the decision to the next feature, and then the core. */
export type FeatureRules = Reducers & {
  /** The schemas of its events, its effects and its entries of the queue. */
  schemas?: { events?: FieldsByTag; effects?: EffectFields; entries?: FieldsByTag };
  /** Its fields of an empty state. */
  initial?(): Partial<State>;
  describe?(event: Event, before: State): Said;

  /** Rules that come before work on items, and after it. */
  first?: Rule[];
  last?: Rule[];
  /** Those of its rules that also hold while a command runs the loop for a moment. */
  inCommand?: Rule[];

  /** Asked first about each open item, even one that is stopped or waits for a person. */
  interrupt?(world: World, item: Item): Decision | undefined;
  /** Asked before the item's step is. */
  beforeStep?(at: At): Decision | undefined;
  /** Asked about a queued item, with what its first step would do. */
  beforeStart?(at: At, decision: Decision): Decision | undefined;
  /** Asked about a reviewed change, before a person is asked to land it. */
  beforeLanding?(at: At, change: Change): Decision | undefined;
  /** Whether it lands an item by itself, with `land`, so that the item cannot go by train. */
  landsAlone?(world: World, item: Item): boolean;
  /** Whether it puts files from outside the repository in each tree, so that a change may turn out to have no code. */
  addsOutsideFiles?(profile: Profile): boolean;
  /** Why an item may not land now. */
  whyNotLand?(world: Pick<World, "state" | "profile">, item: Item): string | undefined;
  /** Whether somebody else is known to have work to land, so that a race lost to them is no reason to give up. */
  expectsPushes?(world: World): boolean;
  /** Lands a proven change in some other way than by a push to the base. */
  land?(at: At, tree: Tree): Decision | undefined;

  /** Whether it still has something to do for a closed item, which then stays out of the archive. */
  needs?(world: World, item: Item): boolean;
  timers?(profile: Profile): Timing[];
  /** The command with which a person sets a timer off by hand. */
  commandToRun?(timer: string): string;
  /** The settings by which it protects paths. A change to them voids the checks. */
  protects?(profile: Profile): string[];
  assistant?: Assistant;
};

export const assistantsOf = ({ features }: Pick<World, "features">): Assistant[] =>
  features.flatMap(({ assistant }) => assistant ?? []);

export const landsAlone = (world: World, item: Item): boolean =>
  world.features.some((feature) => feature.landsAlone?.(world, item));

export const expectsPushes = (world: World): boolean =>
  world.features.some((feature) => feature.expectsPushes?.(world));

export const whyNotLand = (world: Pick<World, "state" | "profile" | "features">, item: Item): string | undefined =>
  world.features.map((feature) => feature.whyNotLand?.(world, item)).find(Boolean);

export const start = (effect: Effect): Event[] => [{ type: "effect.started", effect }];

export const raise = (entry: EntryDraft): Event[] => [{ type: "entry.opened", entry }];

export const close = ({ id }: Entry): Event[] => [{ type: "entry.closed", entry: id }];

/** The events of the first candidate that has any. */
export function firstOf<Candidate>(candidates: Iterable<Candidate>, rule: (candidate: Candidate) => Event[]): Event[] {
  for (const candidate of candidates) {
    const events = rule(candidate);
    if (events.length > 0) return events;
  }
  return [];
}

/** The decision of the first feature that makes one. */
export function askFeatures(world: World, ask: (feature: FeatureRules) => Decision | undefined): Decision | undefined {
  for (const feature of world.features) {
    const decision = ask(feature);
    if (decision) return decision;
  }
}
