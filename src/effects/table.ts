import type { Outcome } from "../checks/one-check.ts";
import type { EffectKind, OpenEffect, Results } from "../core/effects.ts";
import { longOutage, type OnFailure } from "../core/failures.ts";
import type { State } from "../core/state.ts";
import type { Mirror } from "../git/mirror.ts";
import type { Profile } from "../profile/schema.ts";
import type { ProjectHooks } from "../project.ts";
import type { EffectContext } from "./context.ts";

/** All that the supervisor knows about one kind of effect. */
export type EffectRow<Kind extends EffectKind, Context = EffectContext> = {
  run(context: Context, effect: OpenEffect<Kind>, signal: AbortSignal): Promise<Results[Kind]>;
  /**
   * After a crash: a function gives the result if the world shows that the effect has happened. `"run-again"` says
   * that a second run is harmless, because it finds what the first did or only remakes our own files.
   */
  recover:
    | "run-again"
    | ((context: Context, effect: OpenEffect<Kind>, signal: AbortSignal) => Promise<Results[Kind] | undefined>);
  onFailure: OnFailure;
  /** It must not be cut short once it has begun. */
  mustFinish?: true;
  /** It also runs while a command runs the loop for a moment. Otherwise only the effects of that command's item do. */
  inCommand?: true;
};

export type EffectTable<Kinds extends EffectKind, Context = EffectContext> = {
  [Kind in Kinds]: EffectRow<Kind, Context>;
};

export const stopItem: OnFailure = { kind: "stop-item" };
export const backOff: OnFailure = { kind: "back-off", tries: longOutage };
/** For a landing, which has to outlast an outage of any length. */
export const untilItPasses: OnFailure = { kind: "tell-person" };
export const noRetry: OnFailure = { kind: "back-off", tries: 1 };

/** Items' commits, each on the one before. */
export type Commits = { item: string; sha: string }[];

/** The part of a feature that touches the world. */
export type FeatureEffects = {
  /** Its rows of the table of effects. */
  table?: Partial<EffectTable<EffectKind>>;
  hooks?: ProjectHooks;
  /** Turns changes outside into events while a supervisor runs. Gives the way to stop. */
  watch?(context: EffectContext): Promise<() => void>;
  /** Reads the base when its tip has changed. */
  readBase?(context: EffectContext, tip: string): Promise<void>;
  /** Pushes to the base in the core's place, if it has to, and says whether the push went through. */
  push?(context: EffectContext, commits: Commits, onto: string): Promise<boolean | undefined>;
  /** Runs the whole suite on a commit somewhere else, if it has to. `id` names the run, and is the same after a crash. */
  runSuite?(
    context: EffectContext,
    run: { id: string; sha: string },
    signal: AbortSignal,
  ): Promise<Outcome | undefined>;
  confirmOwnership?(context: EffectContext, item: string, pull?: number): Promise<void>;
  /** What `doctor` proves for it, by name. */
  proofs?(profile: Profile, base: string, mirror: Mirror): Record<string, () => Promise<string>>;
  assistant?: {
    role: string;
    systemPrompt(): string;
    hasTool(profile: Profile, name: string): boolean;
    /** What it is told about an entry of the queue. */
    describeEntry(state: State, profile: Profile, entry: string): string;
  };
};
