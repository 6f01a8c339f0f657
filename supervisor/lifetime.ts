import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Input, Name, Output } from "../src/api/commands.ts";
import type { Sentence } from "../src/api/shapes.ts";
import { ask } from "../src/api/socket.ts";
import { isUnderWay, itemEffects } from "../src/core/lookup.ts";
import { noItem } from "../src/core/world.ts";
import { Outage, Refusal } from "../src/errors.ts";
import { isAlive } from "../src/is-alive.ts";
import { proveJail } from "../src/jail/prove.ts";
import { type Journal, openJournal } from "../src/journal/journal.ts";
import { openProject } from "../src/open-project.ts";
import { type Paths, packageFile } from "../src/paths.ts";
import { secretsOf } from "../src/profile/keys.ts";
import { loadProfile } from "../src/profile/load.ts";
import type { Profile } from "../src/profile/schema.ts";
import { checkModels } from "./agents/agents.ts";
import { startedWith } from "./reload.ts";
import { type Supervisor, startSupervisor } from "./supervisor.ts";
import { type Program, type Session, sessionFor } from "./tmux/session.ts";

type RunOptions = { untilIdle?: boolean; say(sentence: Sentence): void };

/** Runs the supervisor in this process until it is stopped. */
export async function run(paths: Paths, { untilIdle, say }: RunOptions): Promise<void> {
  const profile = loadProfile(paths.profile);
  const session = sessionFor(paths, profile);
  const journal = await takeJournal(paths, profile);
  let said = journal.state.seq;
  await checkModels({ paths, profile });
  const project = await openProject(paths, profile);
  await proveJail(project);
  // A wrong remote or base is refused here. An outage is waited out.
  const fetched = await project.mirror.fetch().catch((error: unknown) => {
    if (!(error instanceof Outage)) throw error;
  });
  const closeOwnWindow = await showInSession(paths, session);
  const supervisor = await startSupervisor(project, journal, { fetched: fetched?.branches });

  const stop = (closeWindows: boolean) => (): void => void supervisor.stop({ closeWindows });
  process.on("SIGINT", stop(true)).on("SIGTERM", stop(true)).on("SIGHUP", stop(false));
  for (let over = false; ; ) {
    for (const sentence of journal.recent.slice(journal.recent.findLastIndex(({ seq }) => seq <= said) + 1))
      say(sentence);
    said = journal.state.seq;
    if (over) return closeOwnWindow();
    if (untilIdle && supervisor.isIdle()) stop(true)();
    over = await Promise.race([supervisor.turned().then(() => false), supervisor.ended.then(() => true)]);
  }
}

/** Starts the supervisor in its window, unless one runs, and gives its process id once it serves. */
export async function up(paths: Paths): Promise<{ pid: number; session: string; started: boolean }> {
  const running = await servingPid(paths);
  const session = sessionFor(paths, running ? startedWith(paths) : loadProfile(paths.profile));
  if (running) return { pid: running, session: session.name, started: false };

  const errors = join(paths.state, "supervisor.err");
  const program = { ...ourselves(paths, "run"), errors };
  const { pid } = await session.open(
    "supervisor",
    `up${process.pid}`,
    program,
    join(paths.state, `launch-${process.pid}`),
  );
  for (let tries = 1; ; tries++) {
    const alive = tries % 40 === 0 ? (await session.panes()).some((pane) => pane.pid === pid) : isAlive(pid);
    const serving = await servingPid(paths);
    if (serving) return { pid: serving, session: session.name, started: serving === pid };
    if (!alive)
      throw new Refusal(
        (existsSync(errors) && readFileSync(errors, "utf8").trim()) || "The supervisor ended as it started.",
      );
    await sleep(25);
  }
}

/** Calls the supervisor or, if none runs, one that lives for this call alone and moves nothing but `item`. */
export async function callSupervised<N extends Name>(
  paths: Paths,
  command: N,
  input: Input<N>,
  item = noItem,
): Promise<Output<N>> {
  if (await servingPid(paths)) return ask(paths.socket, command, input);
  const profile = loadProfile(paths.profile);
  const journal = await takeJournal(paths, profile);
  const supervisor: Supervisor = await startSupervisor(await openProject(paths, profile), journal, { only: item });
  try {
    const output = await supervisor.call(command, input, { kind: "person" });
    const isAtWork = (): boolean =>
      itemEffects(journal.state).some((effect) => effect.item === item) || isUnderWay(journal.state, "push-chain");
    if (item) while (isAtWork() || !supervisor.hasDecided()) await supervisor.turned();
    return output as Output<N>;
  } finally {
    await supervisor.stop({ closeWindows: false });
  }
}

export async function down(paths: Paths): Promise<string> {
  const { outcome } = await callSupervised(paths, "down", {});
  await sessionFor(paths, startedWith(paths)).close(() => true);
  return outcome;
}

/** A command holds the lock for a moment only, so this waits a while before it gives up. */
async function takeJournal(paths: Paths, profile: Profile): Promise<Journal> {
  const secrets = secretsOf(profile);
  for (let waited = 0; waited < 30_000; waited += 50) {
    const journal = openJournal(paths, () => secrets);
    if (journal) return journal;
    const pid = await servingPid(paths);
    if (pid)
      throw new Refusal(`A supervisor already runs this project, as process ${pid}. \`pipeline down\` stops it.`);
    await sleep(50);
  }
  throw new Refusal(`Another process holds ${paths.lock}, and does not answer.`);
}

async function servingPid(paths: Paths): Promise<number | undefined> {
  try {
    return (await ask(paths.socket, "status", {})).supervisor?.pid;
  } catch (error) {
    if (error instanceof Outage) return undefined;
    throw error;
  }
}

/** A supervisor outside tmux still has its window, which follows the log. Gives the way to close that. */
async function showInSession(paths: Paths, session: Session): Promise<() => Promise<void>> {
  const isFollower = ({ opening }: { opening: string }): boolean => opening === "log";
  const panes = await session.panes();
  if (panes.some(isFollower)) await session.close(isFollower);
  if (panes.some(({ pid }) => pid === process.pid)) return async () => {};
  await session.open("supervisor", "log", ourselves(paths, "log", "--follow"), join(paths.state, "launch-log"));
  return () => session.close(isFollower);
}

function ourselves(paths: Paths, ...args: string[]): Program {
  const { TMUX: _server, TMUX_PANE: _pane, ...env } = process.env;
  const argv = [process.execPath, packageFile("bin/pipeline.js"), "--project", paths.profile, ...args];
  return { argv, env: { ...env, PIPELINE_STATE_DIR: paths.state }, cwd: "/" };
}
