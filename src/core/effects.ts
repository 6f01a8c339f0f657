import * as z from "zod";
import { checkRunSchema, treeSchema, wholeResultSchema } from "./evidence.ts";
import {
  type EffectsOf,
  flag,
  nothing,
  number,
  optionalText,
  optionalTrue,
  text,
  textOrNull,
  texts,
} from "./fields.ts";

const item = text;
const worker = text;
const sha = text;

export const notificationSchema = z.object({
  /** An entry's kind, "cap" or "landed". */
  kind: text,
  at: text,
  item: textOrNull,
  title: textOrNull,
  text,
  entry: optionalText,
  options: texts.optional(),
  again: flag.optional(),
  sha: optionalText,
});

/** What `notify.command` is told. */
export type Notification = z.infer<typeof notificationSchema>;

const synced = { tree: treeSchema, conflict: textOrNull };
const chain = z.object({ base: text, links: z.array(z.object({ item, joined: number, sha })) });

/** The things that the core does to the world. One that names an `item` holds that item at its step until it ends. */
export const coreEffects = {
  open: { intent: { worker }, result: z.object({ pane: text, pid: number }) },
  /** Unless `keep` is set, a worker that has no assignment is forgotten once its window is closed. */
  close: { intent: { worker, keep: optionalTrue }, result: nothing },
  /** Types the few keys that tell an agent to read a message from its outbox. */
  ring: { intent: { worker, message: text }, result: nothing },
  notify: { intent: { news: notificationSchema }, result: z.object({ error: textOrNull }) },
  /** Makes an issue show how its item stands. `upTo` is the step run that it describes. */
  "write-back": {
    intent: {
      issue: text,
      label: textOrNull,
      notes: z.array(z.object({ key: text, text })),
      landed: flag,
      upTo: number,
    },
    result: z.object({ written: flag }),
  },

  /** Searches the base for an item's likely files. `size` counts the characters of the issue and of those files. */
  locate: { intent: { item }, result: z.object({ files: texts, size: number }) },
  /** Makes an assignment's tree and brief. */
  prepare: { intent: { item, assignment: text, tree: text }, result: z.object({ tree: treeSchema.nullable() }) },
  /** Takes a worker's commits into the mirror. */
  collect: { intent: { item }, result: z.object({ tree: treeSchema }) },
  /** Files an item's child issues. */
  split: {
    intent: { item, drafts: z.array(z.object({ title: text, body: text })) },
    result: z.object({ children: texts }),
  },
  /** With `whole`, it adds the whole suite to a run of the related tests. */
  check: { intent: { item, sha, approved: flag, tree: text, whole: optionalTrue }, result: checkRunSchema },
  script: { intent: { item, step: text, tree: text }, result: z.object({ ok: flag, output: text }) },
  /** Puts the change on the current base. */
  sync: { intent: { item, landing: flag }, result: z.object(synced) },
  /** Pushes a commit to the item's own branch. `foreign` is somebody else's commit that is in the way. */
  publish: { intent: { item, sha }, result: z.object({ foreign: textOrNull }) },
  /** Only version 0.1.0 started these. */
  push: { intent: { item, sha, onto: text }, result: z.object({ pushed: flag }) },
  /** Tells the tracker how the item ended. */
  resolve: { intent: { item, text, close: flag }, result: z.object({ closed: flag }) },
  /** Removes a closed item's tree, or says why it is kept. */
  clean: { intent: { item }, result: z.object({ kept: textOrNull }) },

  /** Stacks items on the train's `top`, or on the base. A misfit is one whose change the base conflicts with, or alters. */
  chain: {
    intent: { items: z.array(z.object({ id: text, joined: number })), top: chain.optional() },
    result: chain.extend({ misfits: z.array(z.object({ item, joined: number, ...synced })) }),
  },
  /** Runs the checks on a commit of the train. A search for a culprit goes as far as `upTo`, and runs `only` some tests. */
  gate: {
    intent: { sha, upTo: textOrNull, only: texts.optional(), base: optionalText, tree: optionalText },
    result: wholeResultSchema,
  },
  "push-chain": { intent: { chain, inputs: optionalText }, result: z.object({ pushed: flag }) },
};

/** Every kind of effect. A feature adds its own by declaration merging. */
export interface Effects extends EffectsOf<typeof coreEffects> {}

export type EffectKind = keyof Effects;

/** `about` tells apart effects of one kind that fail separately, where they name no `worker` or `issue`. */
export type Effect<Kind extends EffectKind = EffectKind> = {
  [K in Kind]: { kind: K; about?: string } & Effects[K]["intent"];
}[Kind];

/** An effect that has started and not ended. `stepRun` is its item's at the start. */
export type OpenEffect<Kind extends EffectKind = EffectKind> = Effect<Kind> & {
  id: string;
  stepRun: number | null;
  /** Its result is no longer wanted. */
  calledOff?: true;
  since: number;
};

export type Results = { [Kind in EffectKind]: Effects[Kind]["result"] };
export type Outcome = { [Kind in EffectKind]: { kind: Kind; result: Results[Kind] } }[EffectKind];

/** How an effect last failed, how often in a row, and since when. `retryAt` is null if it will not be tried again. */
export type Failure = {
  error: string;
  passing: boolean;
  at: number;
  count: number;
  since: number;
  retryAt: number | null;
};
