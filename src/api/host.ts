import type { Choice, Entry, EntryType } from "../core/entry.ts";
import type { Event, Stamped } from "../core/events.ts";
import type { State } from "../core/state.ts";
import type { FeatureRules } from "../core/world.ts";
import type { EffectContext } from "../effects/context.ts";
import { Refusal } from "../errors.ts";
import type { Paths } from "../paths.ts";
import type { Profile } from "../profile/schema.ts";
import type { Tracker } from "../tracker/tracker.ts";
import type { Caller, Command, Name, Output, Parsed } from "./commands.ts";
import type { Sentence, Status } from "./shapes.ts";

/** What a command runs on: the supervisor or, while none runs, the calling process. */
export type Host = {
  readonly paths: Paths;
  readonly profile: Profile;
  readonly features: FeatureRules[];
  readonly state: State;
  /** Why each item waits. */
  readonly waits: Map<string, string>;
  readonly recent: Sentence[];
  readonly tracker: Tracker;
  append(events: Event[]): Stamped[];
  supervisor: Supervising | null;
};

export type Supervising = {
  pid: number;
  /** For a command that works on the repository. */
  context: EffectContext;
  /** Why nothing can be recorded, and so nothing moves. */
  readonly stalled?: string;
  /** Waits until `find` finds something in the state. */
  until<Found>(find: (state: State) => Found | undefined | null | false): Promise<Found>;
  stop(): Promise<void>;
};

export type Handlers<Names extends Name> = {
  [N in Names]: (host: Host, input: Parsed<N>, caller: Caller) => Output<N> | Promise<Output<N>>;
};

/** What answering an entry does, by its type, and in words what came of it. Without one, the option's action decides. */
export type Answers = {
  [Type in EntryType]?: (host: Host, entry: Entry<Type>, choice: Choice) => string | Promise<string>;
};

/** The part of a feature that people and agents call. */
export type FeatureCommands = {
  /** Its rows of the command table. */
  table: Record<string, Command>;
  handlers: Partial<Handlers<Name>>;
  answers?: Answers;
  /** Its fields of `status`. */
  status?(host: Host): Partial<Status>;
};

/** Closes an entry for good, with what came of it. A read of the tracker may have closed it in the meantime. */
export function closeAs(host: Host, { id }: Entry, outcome = "left as it is"): string {
  if (host.state.queue[id]) host.append([{ type: "entry.closed", entry: id, answer: outcome }]);
  return outcome;
}

export function supervisorOf({ supervisor }: Host): Supervising {
  if (!supervisor) throw new Refusal("No supervisor is running. Start one with `pipeline up`.");
  return supervisor;
}
