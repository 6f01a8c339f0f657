import type { EffectKind } from "../src/core/effects.ts";
import type { EffectContext } from "../src/effects/context.ts";
import type { EffectTable, FeatureEffects } from "../src/effects/table.ts";
import type { Project } from "../src/project.ts";
import type { Session } from "./tmux/session.ts";

/** What the parts of a running supervisor share. */
export type Context = EffectContext & {
  readonly session: Session;
  readonly features: FeatureEffects[];
  /** Journals whatever a worker's log has gained. */
  catchUp(worker: string): void;
  /** Puts a reloaded profile in force. */
  adopt(project: Project): void;
};

/** Rows of the table of effects that may use all of the supervisor. */
export type Rows<Kinds extends EffectKind> = EffectTable<Kinds, Context>;
