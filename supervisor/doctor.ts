import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { plural, seconds } from "../src/api/text.ts";
import { cleanTree, removeTree, undoneText } from "../src/checks/clean-tree.ts";
import { excerpt } from "../src/checks/excerpt.ts";
import { messageRule, proveMessageCheck } from "../src/checks/message.ts";
import { unmatchedInputs } from "../src/checks/setup-inputs.ts";
import { suiteRunsElsewhere } from "../src/core/train/members.ts";
import { noUsage } from "../src/core/usage.ts";
import { messageOf, Refusal } from "../src/errors.ts";
import { loadEffects } from "../src/features/load.ts";
import { proveAccess } from "../src/forge/access.ts";
import { forgeName } from "../src/forge/kinds.ts";
import { forgeProofs } from "../src/forge/prove.ts";
import { gitProofs } from "../src/git/prove.ts";
import { treeProofs } from "../src/git/prove-trees.ts";
import { filesInTree } from "../src/git/submodules.ts";
import { jailAdvice } from "../src/jail/advice.ts";
import { confinementProofs, proveJail } from "../src/jail/prove.ts";
import { runIn } from "../src/jail/run.ts";
import { shellFor } from "../src/jail/shell.ts";
import { openProject } from "../src/open-project.ts";
import { type Paths, pathsIn } from "../src/paths.ts";
import { loadProfile } from "../src/profile/load.ts";
import type { Project } from "../src/project.ts";
import { openTracker } from "../src/tracker/open.ts";
import { modelProofs, spentText } from "./doctor-models.ts";

/** A proof calls `starts` with a command that may take long, and stops it on `signal`. */
type Proof = (starts: (command: string) => void, signal: AbortSignal) => Promise<string>;
type Prove = (name: string, proof: Proof) => Promise<boolean>;

/** Tries everything that a night's work needs, and calls a model only if `live`. It works apart, so a supervisor may be running. */
export async function doctor(real: Paths, say: (line: string) => void, live = false): Promise<void> {
  const profile = loadProfile(real.profile);
  let faults = 0;
  const spent = noUsage();
  const interruption = new AbortController();
  const { signal } = interruption;
  // A slow suite or model invites Ctrl-C, which must not leave it running, nor its tree behind.
  const catchInterruptions = (): void => {
    for (const sent of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(sent, () => interruption.abort());
  };
  const prove: Prove = async (name, proof) => {
    if (signal.aborted) return false;
    try {
      say(`✓ ${name}: ${await proof((command) => say(`… ${name}: running \`${command}\``), signal)}`);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      faults += 1;
      say(`✗ ${name}: ${messageOf(error).replaceAll("\n", "\n    ")}`);
      return false;
    }
  };
  async function proveAll(proofs: Record<string, Proof> = {}): Promise<void> {
    for (const [subject, proof] of Object.entries(proofs)) await prove(subject, proof);
  }
  mkdirSync(real.state, { recursive: true, mode: 0o700 });
  const paths = pathsIn(real.profile, mkdtempSync(join(real.state, "doctor-")));
  try {
    say(`✓ profile: ${profile.steps.map(({ name }) => name).join(" → ")}`);
    await prove("tmux", () => versionOf("tmux", "-V", "3.2"));
    const hasGit = await prove("git", () => versionOf("git", "--version", "2.38"));
    if (live) catchInterruptions();
    await proveAll(modelProofs({ paths, profile }, live ? spent : undefined));
    if (profile.tracker.kind !== "local") await prove(forgeName(profile), () => proveAccess(profile));
    await prove("issues", async () => {
      const { issues, problems } = await openTracker(profile).list();
      if (Object.keys(problems).length > 0) throw new Refusal(Object.values(problems).join("\n"));
      return `${issues.filter(({ open }) => open).length} open`;
    });
    let base: { project: Project; tip: string; name: string } | undefined;
    if (hasGit) {
      await prove("remote", async () => {
        const project = await openProject(paths, profile);
        project.inBackground = (task, work) =>
          prove(task, async () => {
            await work();
            return "passes";
          });
        const { tip, branches } = await project.mirror.fetch();
        base = { project, tip, name: branches.base };
        return `work lands on ${branches.base}, now at ${tip.slice(0, 10)}`;
      });
    }
    if (base) {
      const { project, tip, name } = base;
      await proveAll(gitProofs(project.mirror, profile, tip));
      await proveAll(forgeProofs(base));
      for (const { proofs } of await loadEffects()) await proveAll(proofs?.(profile, name, project.mirror));
      catchInterruptions();
      if (await prove("jail", () => proveJail(project))) {
        await proveAll(confinementProofs(project));
        await proveAll(await treeProofs(project, tip));
        await proveChecks(project, tip, prove);
        const rule = await messageRule(project, tip);
        if (rule) await prove("commit messages", (_, signal) => proveMessageCheck(project, rule, tip, signal));
      }
    }
  } finally {
    rmSync(paths.state, { recursive: true, force: true, maxRetries: 5 });
  }
  if (signal.aborted) throw new Refusal(`Interrupted. ${spentText(spent)}`);
  if (faults > 0) throw new Refusal(`${plural(faults, "thing")} to mend. ${spentText(spent)}`);
  say(`Ready. ${spentText(spent)}`);
}

async function proveChecks(project: Project, tip: string, prove: Prove): Promise<void> {
  const { setup, test, rungs, timeout } = project.profile.checks;
  const ready = await prove("set-up", async (starts, signal) => {
    if (setup) starts(setup);
    const ran = await cleanTree(project, "check", tip, signal);
    if (ran && ran.exitCode !== 0)
      throw new Refusal(
        `checks.setup, \`${setup}\`, fails on the base:\n${excerpt(ran)}${jailAdvice(project.profile, "setup", ran.output)}`,
      );
    if (!ran) return "none";
    const unmatched = unmatchedInputs(project.profile, await filesInTree(project.mirror, tip));
    const notes = [
      ran.undone?.length && undoneText(ran.undone),
      unmatched.length > 0 && `In checks.setup_inputs, no file matches ${unmatched.join(" or ")}.`,
    ];
    return [`\`${setup}\` passes in ${seconds(ran.ms)}`, ...notes].filter(Boolean).join("\n    ");
  });
  const checks = [{ name: "tests", run: test }, ...rungs];
  for (const [index, { name, run }] of (ready ? checks : []).entries()) {
    await prove(name, async (starts, signal) => {
      if (index === 0 && suiteRunsElsewhere(project.profile)) return "not run here, since CI runs the whole suite";
      starts(run);
      const ran = await runIn(shellFor(project, "check", "checks"), run, { timeout, signal });
      if (ran.exitCode !== 0)
        throw new Refusal(
          `${index === 0 ? "checks.test" : `checks.rungs[${index - 1}]`}, \`${run}\`, fails on the base:\n${excerpt(ran)}${jailAdvice(project.profile, "checks", ran.output)}`,
        );
      return `\`${run}\` passes on the base in ${seconds(ran.ms)}`;
    });
  }
  await removeTree(project, "check");
}

async function versionOf(program: string, flag: string, least: string): Promise<string> {
  const { failed, stdout } = await execa(program, [flag], { reject: false });
  if (failed) throw new Refusal("is not installed. Install it with your package manager.");
  if (stdout.match(/\d+\.\d+/)?.[0].localeCompare(least, "en", { numeric: true }) === -1)
    throw new Refusal(`${stdout} is too old: ${least} or later is needed.`);
  return stdout;
}
