import type { Event, Stamped } from "../core/events.ts";
import type { State } from "../core/state.ts";
import type { Purpose } from "../jail/hosts.ts";
import type { Project } from "../project.ts";
import type { Tracker } from "../tracker/tracker.ts";

/** What an effect, or a watch of the outside world, is given. */
export type EffectContext = {
  readonly project: Project;
  readonly tracker: Tracker;
  readonly state: State;
  /** Journals events, and wakes the loop. */
  append(events: Event[]): Stamped[];
  /** Answers an entry of the queue for a person who has picked an option somewhere else. Gives what came of it. */
  answer(entry: string, option: number): Promise<string>;
  /** Fetches, notes how the branches stand, and gives the base's tip. */
  fetch(): Promise<string>;
  /** Runs a command once, however often it is asked to. It has a tmux window, and outlives the supervisor. */
  runCommand(command: ShellCommand, signal: AbortSignal): Promise<CommandResult>;
  /** Refuses if another supervisor has taken an item over. Call it before a landing that is not a push, with any `pull` request. */
  confirmOwnership(item: string, pull?: number): Promise<void>;
  /** Reads the profile and some items' issues once more, and says whether their evidence still stands. */
  confirmEvidence(items: string[]): Promise<boolean>;
  /** Runs a task whose failure stops nothing. It shows in the log and in `status` until the task works again. */
  inBackground(task: string, work: () => unknown): Promise<void>;
};

/** A command of the profile: a scheduled one, a build, a release or a part of the gate. */
export type ShellCommand = {
  /** The effect that it is run for, and which of that effect's commands it is if there are several. */
  effect: string;
  part?: number;
  window: string;
  /** The folder that keeps its logs, under `jobs` in the state folder. */
  logs: string;
  run: string;
  timeout: number;
  variables?: Record<string, string>;
  /** The tree that it runs in. Without one, it runs in the profile's folder, or in the home folder of its host. */
  tree?: string;
  /** Makes the tree ready, unless the command has begun. */
  prepare?(): Promise<void>;
  /** Without this, it runs as the user. */
  jail?: Purpose;
  /** Runs it there, in a copy of the tree. With `copyBack`, a success replaces the tree with that copy. */
  host?: string | null;
  copyBack?: boolean;
  /** A run that was cut short is then a failure, and not an outage after which it runs again. */
  neverRepeat?: boolean;
};

/** There is no `status` if the command did not exit by itself. */
export type CommandResult = {
  failure: string | null;
  endedAt: number;
  log: string | null;
  status: number | null;
  timedOut: boolean;
  /** Its window was closed, or a person stopped it there. */
  interrupted?: boolean;
};
