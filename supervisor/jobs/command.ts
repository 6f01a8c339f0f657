import { join } from "node:path";
import type { CommandResult, ShellCommand } from "../../src/effects/context.ts";
import { Outage } from "../../src/errors.ts";
import { shellFor } from "../../src/jail/shell.ts";
import { treeFolders } from "../../src/jail/tree-folders.ts";
import type { Context } from "../context.ts";
import { copyOn, copyTimeout, outageOn, overSsh, wasCutOff } from "./hosts.ts";
import type { Job } from "./jobs.ts";
import { hasBegun, jobFolder, runJob, usersEnvironment } from "./jobs.ts";

/** Runs a command of the profile: as the user, in the jail, or on an ssh host. */
export async function runCommand(context: Context, command: ShellCommand, signal: AbortSignal): Promise<CommandResult> {
  const { project } = context;
  const { host, tree, run, variables = {} } = command;
  const job = jobFor(context, command);
  const copy = host && tree ? copyOn(host, project, tree) : undefined;
  async function transfer(direction: "send" | "back"): Promise<void> {
    if (!host || !copy) return;
    const id = `${command.effect}_${direction}`;
    const result = await runJob(context, { ...job, id, argv: copy[direction], timeout: copyTimeout }, signal);
    if (result.failure) throw outageOn(host, result);
  }

  // The later commands of one effect work in the copy that the first one sent.
  const sends = copy && !command.part;
  const first = sends ? { ...job, id: `${command.effect}_send` } : job;
  if (!(await hasBegun(context, first, signal))) await command.prepare?.();
  if (sends) await transfer("send");

  const program = host ? { argv: copy?.run(run, variables) ?? overSsh(host, run) } : localProgram(context, command);
  const result = await runJob(context, { ...job, ...program }, signal);
  if (command.neverRepeat) return result;
  if (host && wasCutOff(result)) throw outageOn(host, result);
  if (result.interrupted) throw new Outage(`the command ${result.failure}`);
  if (command.copyBack && !result.failure) await transfer("back");
  return result;
}

const jobFor = (context: Context, { effect, part, window, logs, timeout }: ShellCommand): Omit<Job, "argv"> => ({
  id: part === undefined ? effect : `${effect}_${part}`,
  window,
  folder: jobFolder(context, logs),
  timeout,
});

function localProgram(
  context: Context,
  { run, tree, jail, variables }: ShellCommand,
): Pick<Job, "argv" | "cwd" | "env"> {
  if (!tree) return { argv: ["/bin/sh", "-c", run] };
  const { prefix, cwd, env } = jail
    ? shellFor(context.project, tree, jail)
    : {
        prefix: [],
        cwd: join(treeFolders(context.project, tree).work, context.project.profile.workdir),
        env: usersEnvironment(context),
      };
  return { argv: [...prefix, "bash", "-c", run], cwd, env: { ...env, ...variables } };
}
