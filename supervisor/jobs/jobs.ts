import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { CommandResult } from "../../src/effects/context.ts";
import { readJson } from "../../src/files.ts";
import { isAlive } from "../../src/is-alive.ts";
import { usersPath } from "../../src/jail/environment.ts";
import { packageFile } from "../../src/paths.ts";
import type { Context } from "../context.ts";
import type { Pane } from "../tmux/session.ts";
import { clientEnvironment, untilTmuxAnswers } from "../tmux/tmux.ts";
import { type Order, runFiles } from "./files.ts";

/** A command that runs in a window of its own, and outlives the supervisor. By default it runs as the user. */
export type Job = Order & { window: string; cwd?: string; env?: NodeJS.ProcessEnv };

const keptRuns = 20;

/** Runs a job once, however often it is asked to: one that has begun is only followed. */
export async function runJob(context: Context, job: Job, signal: AbortSignal): Promise<CommandResult> {
  const { window, cwd = context.project.profile.root, env = usersEnvironment(context), ...order } = job;
  const program = { argv: [process.execPath, packageFile("dist/job.js"), JSON.stringify(order)], env, cwd };
  async function openUnlessBegun(): Promise<void> {
    if (await hasBegun(context, job, signal)) return;
    signal.throwIfAborted();
    prune(job.folder);
    await context.session.open(window, job.id, program, runFiles(job.folder, job.id).launch);
  }
  await untilTmuxAnswers(context, openUnlessBegun, signal);
  return follow(context, job, signal);
}

export const hasBegun = async (
  context: Context,
  job: Pick<Job, "id" | "folder">,
  signal: AbortSignal,
): Promise<boolean> =>
  (await paneOf(context, job, signal)) !== undefined || existsSync(runFiles(job.folder, job.id).claim);

export const usersEnvironment = ({ project }: Context): NodeJS.ProcessEnv => ({
  ...clientEnvironment(project.profile),
  PATH: usersPath(),
});

export const jobFolder = ({ project }: Context, name: string): string => join(project.paths.state, "jobs", name);

const paneOf = (context: Context, { id }: Pick<Job, "id">, signal: AbortSignal): Promise<Pane | undefined> =>
  untilTmuxAnswers(context, async () => (await context.session.panes()).find(({ opening }) => opening === id), signal);

/** Waits for the runner to end, and closes its window. Calling this off leaves the run going. */
async function follow(context: Context, job: Job, signal: AbortSignal): Promise<CommandResult> {
  const { result, log } = runFiles(job.folder, job.id);
  let pane = await paneOf(context, job, signal);
  for (let waits = 1; pane && !pane.exit && !existsSync(result); waits++) {
    await sleep(100, undefined, { signal });
    if (waits % 30 === 0 || !isAlive(pane.pid)) pane = await paneOf(context, job, signal);
  }
  await untilTmuxAnswers(context, () => context.session.close(({ opening }) => opening === job.id), signal);
  const failure = `left no result: its window ${pane?.exit ?? "was closed"}`;
  return (
    readJson<CommandResult>(result) ?? {
      failure,
      endedAt: Date.now(),
      log: existsSync(log) ? log : null,
      status: null,
      timedOut: false,
      interrupted: true,
    }
  );
}

/** Makes room for one more run. */
function prune(folder: string): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const numberOf = (name: string): number => Number(name.match(/^e(\d+)/)?.[1] ?? 0);
  const oldest = [...new Set(names.map(numberOf))].sort((a, b) => b - a)[keptRuns - 2] ?? 0;
  for (const name of names) if (numberOf(name) < oldest) rmSync(join(folder, name), { force: true });
}
