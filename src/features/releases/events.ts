import * as z from "zod";
import {
  type EffectsOf,
  flag,
  number,
  type ObjectsOf,
  optionalText,
  text,
  textOrNull,
  texts,
} from "../../core/fields.ts";

const target = z.object({ name: text, public: flag });

export const schemas = {
  events: { "release.asked": { name: text }, "release.finished": { name: text } },
  effects: {
    build: {
      intent: {
        target: target.extend({ run: text, timeout: number, jail: flag.optional(), host: optionalText }),
        sha: text,
        release: textOrNull,
      },
      result: z.object({ failure: textOrNull, log: textOrNull }),
    },
    /** Files the bug of a target that failed after a push. */
    "build-bug": { intent: { target: text }, result: z.object({ issue: text }) },
    /** Checks out the commit of a release. With no `sha`, that is the base's tip. */
    pin: { intent: { sha: textOrNull, targets: z.array(target) }, result: z.object({ sha: text }) },
    scan: { intent: {}, result: z.object({ findings: texts }) },
  },
  entries: { release: {} },
};

/** A target's latest run after a push, or its run for the latest release. */
export type Build = {
  target: string;
  release: string | null;
  public: boolean;
  sha: string;
  state: "waiting" | "running" | "green" | "red";
  /** When it started or, once it has, ended. */
  at: number | null;
  failure: string | null;
  log: string | null;
  /** Set while a failure has no bug yet. It is when the run started. */
  unfiled: number | null;
};

export type Release = {
  name: string;
  sha: string | null;
  /** Whether its folder holds a checkout of the commit. */
  pinned: boolean;
  /** What the scan found, once there has been one. */
  findings: string[] | null;
  approved: boolean;
  /** Why it could not be checked out or scanned. */
  error: string | null;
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
    builds: Build[];
    release: Release | null;
    /** The names of the releases that have gone out, whole or in part. */
    released: string[];
  }
}
