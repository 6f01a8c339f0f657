import { type CheckResult, flakyNote, type Hold, type Proof } from "../core/evidence.ts";
import { writeWhole } from "../files.ts";
import { jailNote } from "../jail/report.ts";
import { type Ran, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import { redact, secretsOf } from "../profile/keys.ts";
import type { Project } from "../project.ts";
import { builtTree } from "./base-build.ts";
import { needsSetUp } from "./clean-tree.ts";
import { excerpt } from "./excerpt.ts";

/** One run of the checks: its throwaway tree, the commit, the path prefix of its logs, and a digest of its commands. */
export type CheckContext = {
  project: Project;
  tree: string;
  sha: string;
  logs: string;
  inputs: string;
  signal: AbortSignal;
};

/** The outcome of one check. If it is red, `failure` tells the coder what to fix. */
export type Outcome = Omit<CheckResult, "name" | "log"> & {
  output?: string;
  failure?: string;
  baseRed?: boolean;
  /** The files of the tests that failed. */
  failedFiles?: string[];
  /** The whole suite has yet to run. */
  partial?: true;
  /** What it adds to the run's fields of these names. */
  holds?: Hold[];
  changed?: Hold[];
  proof?: Proof;
};

export const skipped = (note: string): Outcome => ({ result: "skipped", ms: 0, note });

/** Writes a check's output to its log file, without secrets, and returns the result to record. */
export function logged({ project, logs }: CheckContext, name: string, outcome: Outcome): CheckResult {
  const { result, ms, note, output } = outcome;
  const log = output === undefined ? null : `${logs}-${name.replaceAll(" ", "-")}.log`;
  if (log) writeWhole(log, redact(output as string, secretsOf(project.profile)));
  return { name, result, ms, note, log };
}

export const runHere = ({ project, tree, signal }: CheckContext, command: string): Promise<Ran> =>
  runIn(shellFor(project, tree, "checks"), command, { timeout: project.profile.checks.timeout, signal });

export const passed = (ran: Ran | undefined): boolean => !ran || ran.exitCode === 0;

/** Runs a command, or only set-up, on a clean tree at a commit. If set-up fails, that is the result. */
export async function runOnCleanTree(context: CheckContext, sha: string, command?: string): Promise<Ran | undefined> {
  const setup = await builtTree(context.project, context.tree, sha, context.signal);
  return passed(setup) && command ? runHere(context, command) : setup;
}

/** Set-up as a check of its own. It gives nothing if the tree has its result already. */
export async function checkSetup(context: CheckContext, base: string | null): Promise<Outcome | undefined> {
  const { project, tree, sha } = context;
  const ran = (await needsSetUp(project, tree, sha)) ? await runOnCleanTree(context, sha) : undefined;
  return ran && judgeRun(context, project.profile.checks.setup ?? "", ran, (at) => runOnCleanTree(context, at), base);
}

/**
 * Judges a command's first run. A red one runs again on a clean tree, where nothing that the first left can help it,
 * and then on the base, unless that is known to be green: a change is not to blame for what was broken before it.
 */
export async function judgeRun(
  context: CheckContext,
  command: string,
  first: Ran,
  again: (sha: string) => Promise<Ran | undefined>,
  base: string | null,
): Promise<Outcome> {
  const { ms, output } = first;
  if (passed(first)) return { result: "green", ms, output, note: null };
  // A command that hit a limit is not let loose again.
  const second = first.limit ? first : await again(context.sha);
  if (passed(second)) {
    const both = `${output}\n--- second run ---\n${second?.output ?? ""}`;
    return { result: "green", ms, output: both, note: flakyNote("passed on its second run") };
  }
  const baseRed = base !== null && !passed(await again(base));
  const failure = `\`${command}\` failed:\n\n${excerpt(first)}`;
  const note = [jailNote(first), baseRed && "red on the base too"].filter(Boolean).join("; ") || null;
  return { result: "red", ms, output, note, baseRed, failure };
}
