import * as z from "zod";
import type { Effect, Failure } from "../../core/effects.ts";
import { type EffectsOf, number, type ObjectsOf, optionalText, text, textOrNull, texts } from "../../core/fields.ts";

const outline = z.object({
  title: text,
  status: z.enum(["draft", "approved"]),
  behaviours: number,
  built: number,
  problems: texts,
  /** `unbuilt` counts the behaviours of a step that are not tagged as built. */
  steps: z.array(z.object({ id: text, title: text, issue: textOrNull, unbuilt: number.optional() })),
  digest: text,
});

/** What is known of a spec. `digest` is of its steps and their behaviours, whatever their tags and issue numbers. */
export type Outline = z.infer<typeof outline>;

const filed = z.object({
  /** By step. */
  issues: z.record(text, text),
  /** What a step now asks for, by the issue that was filed when it asked for something else. */
  amended: z.record(text, text),
  /** Open issues whose step is gone. */
  orphans: texts,
});

export type Filed = z.infer<typeof filed>;

const path = text;

export const schemas = {
  events: {
    /** `follows` is the text, if the spec's issues have to follow a change to it. */
    "spec.seen": { path, blob: textOrNull, outline, follows: optionalText },
    "spec.submitted": { path, text, outline, purpose: z.enum(["draft", "file"]) },
  },
  effects: {
    /** Puts a spec before a person as a `draft`, files it as they asked, or follows it as the base has changed it. */
    spec: {
      intent: { path, text, purpose: z.enum(["draft", "file", "follow"]) },
      /** `branch` holds the text, unless the base has it already. */
      result: z.object({ branch: textOrNull, filed: filed.nullable() }),
    },
  },
  entries: {
    "spec-draft": { path, spec: text },
    /** A spec has no build order, or could not be filed. */
    "spec-notice": { path },
    orphan: { issue: text },
  },
};

export type KnownSpec = {
  outline: Outline;
  /** The base's copy. */
  onBase: { blob: string; digest: string } | null;
  /** Set once a person has had it filed. From then on its issues follow the base. */
  filed: Filed | null;
  /** The text that was last filed. Workers are given it until it is committed. */
  text?: string;
  /** Where its issue numbers wait to be merged. */
  branch?: string | null;
};

declare module "../../core/events.ts" {
  interface Events extends ObjectsOf<typeof schemas.events> {}
}
declare module "../../core/effects.ts" {
  interface Effects extends EffectsOf<typeof schemas.effects> {}
}
declare module "../../core/entry.ts" {
  interface Entries extends ObjectsOf<typeof schemas.entries> {}
}
declare module "../../core/state.ts" {
  interface State {
    /** By path. */
    specs: Record<string, KnownSpec>;
    /** What is still to be done, in order. */
    specWork: Effect<"spec">[];
    specFailure: (Failure & { path: string }) | null;
    /** The issues of the specs' steps that landed, and are in the archive. */
    archivedSteps: string[];
  }
}
