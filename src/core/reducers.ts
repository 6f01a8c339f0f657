import type { EffectKind, Failure, OpenEffect, Results } from "./effects.ts";
import type { Event, EventType } from "./events.ts";
import type { State } from "./state.ts";

/** How one part of the program keeps its share of the state. Each function changes the state in place. */
export type Reducers = {
  /** By type of event. `state.seq` is already the event's own. */
  on?: { [Type in EventType]?: (state: State, event: Event<Type>, at: number) => void };
  onEffect?: {
    [Kind in EffectKind]?: {
      started?(state: State, effect: State["effects"][string] & OpenEffect<Kind>, at: number): void;
      done?(state: State, effect: OpenEffect<Kind>, result: Results[Kind], at: number): void;
      failed?(state: State, effect: OpenEffect<Kind>, failure: Failure): void;
    };
  };
};
