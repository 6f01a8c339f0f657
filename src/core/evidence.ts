import * as z from "zod";
import { flag, number, optionalTrue, text, textOrNull, texts } from "./fields.ts";

const change = z.object({ head: text, patch: text, files: texts, added: number, removed: number });

/** The work as one commit on its base. `patch` identifies the diff's bytes, whichever base they sit on. */
export type Change = z.infer<typeof change>;

export const lostCommitSchema = z.object({ item: text, subject: text, base: text, change });

/** A commit that landed for an item, and that the remote no longer has. `base` is its parent. */
export type LostCommit = z.infer<typeof lostCommitSchema>;

export const treeSchema = z.object({
  base: text,
  work: text,
  change: change.nullable(),
  /**
   * Set if the tree also holds files from outside the repository. It gives the base and the change without those
   * files. `head` is null if nothing else changed.
   */
  code: z.object({ base: text, head: textOrNull }).optional(),
  /** Files in the clone that git ignores, and that neither set-up nor an ordinary build made. */
  leftOut: texts.optional(),
});

/** An item's own clone. `work` is the clone's last collected commit, and `base` the commit that it grew from. */
export interface Tree extends z.infer<typeof treeSchema> {}

/** The commit of the repository that a tree stands on. */
export const codeBase = (tree: Tree): string => tree.code?.base ?? tree.base;

/** The commit that would be pushed to the repository, if any. */
export const codeHead = (tree: Tree | null): string | undefined =>
  tree?.code ? (tree.code.head ?? undefined) : tree?.change?.head;

const checkResult = z.object({
  name: text,
  result: z.enum(["green", "red", "skipped"]),
  ms: number,
  log: textOrNull,
  note: textOrNull,
});

export type CheckResult = z.infer<typeof checkResult>;

/** A check that was red, and then green, says so in its note. */
export const flakyNote = (how: string): string => `flaky: ${how}`;
export const wasFlaky = ({ note }: CheckResult): boolean => note?.startsWith(flakyNote("")) ?? false;

/** `test` is set if a test is gone, or has fewer assertions. */
const hold = z.object({ file: text, why: text, lines: texts, test: z.enum(["deleted", "stripped"]).optional() });

/** Something in a change that only a person may let through, with the lines that show it. */
export type Hold = z.infer<typeof hold>;

/** What a person grants, in an item's `approved`, by letting a patch's holds through or by letting it land. */
export const holdsGrant = (patch = ""): string => `holds ${patch}`;
export const isHoldsGrant = (grant: string): boolean => grant.startsWith(holdsGrant());
export const landGrant = (patch = ""): string => `land ${patch}`;

/** Digests of the profile's parts that judged a run, and whether a label excused it from red on base. */
const checkInputs = z.object({ commands: text, protected: text, scripts: text, excused: flag });
export type CheckInputs = z.infer<typeof checkInputs>;

export const proofSchema = z
  .object({
    /** How many tests pass, how many of them are new, and how many of those fail on the base. */
    tests: number,
    added: number,
    failOnBase: number,
    /** How many functions changed, and how many of them the tests noticed being emptied. */
    functions: number,
    noticed: number,
    missed: texts,
    untried: texts,
    /** How often the new tests ran. */
    runs: number,
    /** Tests of the base that failed, and then passed. */
    flaky: texts,
  })
  .partial();
/** What the results per test have shown. */
export type Proof = z.infer<typeof proofSchema>;

export const checkRunSchema = z.object({
  sha: text,
  inputs: checkInputs.optional(),
  /** Whether it ran on the commit's own tree, and not with protected files taken from the base. */
  exact: flag,
  /** Only the tests that concern the change have run. */
  partial: optionalTrue,
  holds: z.array(hold),
  /** Tests that fail as they were on the base. A person decides on these after the review. */
  changed: z.array(hold).optional(),
  proof: proofSchema.optional(),
  /** Each check's result, in order. The name is public. */
  rungs: z.array(checkResult),
  failure: textOrNull,
  /** The base fails the red check too. */
  baseRed: flag,
  /** Those of the tree's `leftOut` that the checks made too, which shows that they are only output. */
  outputs: texts.optional(),
});

export type CheckRun = z.infer<typeof checkRunSchema>;

export const wholeResultSchema = z.object({
  sha: text,
  /** The check that is red, if one is. */
  part: textOrNull,
  failure: textOrNull,
  log: textOrNull,
  /** Test files that fail by themselves. */
  failedFiles: texts.optional(),
  /** How many tests pass, and which were flaky. */
  tests: number.optional(),
  flaky: texts.optional(),
  /** A digest of the commands. Version 0.1.0 gave none, so its runs no longer count. */
  inputs: text.optional(),
  /** No check was left out, so a green commit may land. */
  complete: optionalTrue,
  /** The suite did not have to run. */
  cached: optionalTrue,
});
/** A run of the whole suite on a commit. */
export type WholeResult = z.infer<typeof wholeResultSchema>;

/** What the coder made that is in no commit. */
export function leftOutOf(
  { tree, checks }: { tree: Tree | null; checks: Record<string, CheckRun> },
  found = tree?.leftOut ?? [],
): string[] {
  const outputs = new Set(Object.values(checks).flatMap((run) => run.outputs ?? []));
  return found.filter((path) => !outputs.has(path));
}

/** A run stops at the first red check, so this names that one if there is one. */
export const lastCheck = ({ rungs }: CheckRun): string | undefined => rungs.at(-1)?.name;

export const greenChecks = (run: CheckRun | undefined): string[] =>
  run?.rungs.filter(({ result }) => result === "green").map(({ name }) => name) ?? [];

export type Verdict = {
  step: string;
  task: string;
  sha: string;
  patch: string;
  /** The key of the issue's text. */
  issue: string;
  verdict: "READY" | "NOT_READY";
  findings: string[];
  model: string;
  at: number;
};
