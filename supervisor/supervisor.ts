import { EventEmitter, once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Caller, Name, Output } from "../src/api/commands.ts";
import { execute } from "../src/api/execute.ts";
import type { Host, Supervising } from "../src/api/host.ts";
import { type Server, serve } from "../src/api/server.ts";
import type { Branches, Event, Stamped } from "../src/core/events.ts";
import { get } from "../src/core/lookup.ts";
import { isIdle, type Plan } from "../src/core/plan.ts";
import { evidenceStands } from "../src/core/stale.ts";
import type { State } from "../src/core/state.ts";
import { Refusal } from "../src/errors.ts";
import type { Journal } from "../src/journal/journal.ts";
import { secretsOf } from "../src/profile/keys.ts";
import type { Project } from "../src/project.ts";
import { featureRules } from "../src/rules.ts";
import { openTracker } from "../src/tracker/open.ts";
import { keepAwake } from "./awake.ts";
import { outcomeOf } from "./background.ts";
import type { Context } from "./context.ts";
import { isDiskFull } from "./disk.ts";
import { featureEffects } from "./effects/table.ts";
import { closeWindow } from "./effects/windows.ts";
import { runCommand } from "./jobs/command.ts";
import { createLoop } from "./loop.ts";
import { lookForLostWork } from "./lost-work.ts";
import { recordStart } from "./reload.ts";
import { sessionFor } from "./tmux/session.ts";
import { watchWorld } from "./watch.ts";
import { runWorkersCall } from "./workers/calls.ts";
import { refuseEarlyDone } from "./workers/done.ts";
import { readLog } from "./workers/logs.ts";
import { keepWorkerSetups } from "./workers/setup.ts";

export type Supervisor = {
  host: Host;
  context: Context;
  call(command: Name, input: unknown, caller: Caller): Promise<unknown>;
  /** Resolves after the next turn of the loop. */
  turned(): Promise<unknown>;
  /** Whether the loop has acted on every event so far. */
  hasDecided(): boolean;
  isIdle(): boolean;
  stop(options: { closeWindows: boolean }): Promise<void>;
  /** Settles when it has stopped, and rejects if a fault stopped it. */
  ended: Promise<void>;
};

/** Starts the loop on an open journal. With `only`, it lands that one item and starts no agent. `fetched` is fresh. */
export async function startSupervisor(
  project: Project,
  journal: Journal,
  { only, fetched }: { only?: string; fetched?: Branches } = {},
): Promise<Supervisor> {
  const { paths } = project;
  const turns = new EventEmitter().setMaxListeners(0);
  const ended = Promise.withResolvers<void>();
  let current = project;
  let tracker = openTracker(project.profile);
  let writeSetups = keepWorkerSetups();
  let latest: Plan | undefined;
  let decidedAt = 0;
  let server: Server | undefined;
  let stopping: Promise<void> | undefined;

  const hasDecided = (): boolean => decidedAt === journal.state.seq;

  function append(events: Event[]): Stamped[] {
    try {
      return journal.append(events);
    } catch (error) {
      if (latest && isDiskFull(error)) loop.stall();
      throw error;
    }
  }

  /** Features read each tip of the base once, and one tip at a time. */
  const baseReads = pLimit(1);
  let lastRead: string | undefined;
  async function readBase(tip: string): Promise<void> {
    if (tip === lastRead) return;
    for (const feature of featureEffects) await feature.readBase?.(context, tip);
    lastRead = tip;
  }
  const baseSeen = (tip: string): Promise<void> =>
    baseReads(() => context.inBackground("reading the base", () => readBase(tip)));

  /** Each fetch is compared with what has landed before the next one begins. */
  const fetches = pLimit(1);
  async function fetchNow(): Promise<string> {
    const before = journal.state;
    const { tip, branches } = await current.mirror.fetch();
    await baseSeen(tip);
    await takeBranches(before, branches);
    return tip;
  }
  async function takeBranches(before: State, branches?: Branches): Promise<void> {
    if (branches && !isDeepStrictEqual(branches, journal.state.branches))
      context.append([{ type: "branches.seen", branches }]);
    await lookForLostWork(context, before, branches);
  }

  const context: Context = {
    features: featureEffects,
    get project() {
      return current;
    },
    get tracker() {
      return tracker;
    },
    adopt(next) {
      journal.conceal(secretsOf(next.profile));
      if (!isDeepStrictEqual(next.profile.tracker, current.profile.tracker)) tracker = openTracker(next.profile);
      current = Object.assign(next, { inBackground: context.inBackground });
      writeSetups = keepWorkerSetups();
      if (latest) loop.wake();
    },
    session: sessionFor(paths, project.profile),
    get state() {
      return journal.state;
    },
    append(events) {
      if (events.length === 0) return [];
      if (latest) loop.wake();
      return append(events);
    },
    catchUp(name) {
      const worker = journal.state.workers[name];
      if (worker) context.append(readLog(paths, journal.state, worker));
    },
    async answer(question, option) {
      if (!latest) await once(turns, "turn");
      const answered = await call("answer", { question, text: String(option) }, { kind: "person" });
      return (answered as Output<"answer">).outcome;
    },
    fetch: () => fetches(fetchNow),
    runCommand: (command, signal) => runCommand(context, command, signal),
    async confirmOwnership(item, pull) {
      for (const feature of featureEffects) await feature.confirmOwnership?.(context, item, pull);
    },
    async confirmEvidence(items) {
      await world.readInputs(items);
      return items.every((id) => evidenceStands(host, get(journal.state.items, id)));
    },
    async inBackground(task, work) {
      const events = await outcomeOf(journal, task, work);
      try {
        if (!stopping) context.append(events);
      } catch (error) {
        // `status` shows a full disk already.
        if (!isDiskFull(error)) ended.reject(error);
      }
    },
  };

  journal.writeCopy = project.inBackground = context.inBackground;
  const stayAwake = keepAwake(context);
  const loop = createLoop(context, journal, {
    only,
    failed: ended.reject,
    stalledChanged(stalled) {
      server?.changed();
      // What was seen in the meantime could not be recorded.
      if (!stalled) world.readAgain();
    },
    decided(plan) {
      latest = plan;
      decidedAt = journal.state.seq;
      writeSetups(context);
      world.follow();
      if (only === undefined) stayAwake(!isIdle(journal.state, plan));
      server?.changed();
      turns.emit("turn");
    },
  });

  const supervising: Supervising = {
    pid: process.pid,
    context,
    get stalled() {
      return loop.isStalled() ? `the disk is full at ${paths.state}; work carries on when there is room` : undefined;
    },
    async until(find) {
      for (;;) {
        const found = find(journal.state);
        if (found) return found;
        if (stopping) throw new Refusal("The supervisor is stopping. It will carry this on at its next start.");
        await once(turns, "turn");
      }
    },
    stop: () => stop({ closeWindows: true }),
  };

  const host: Host = {
    paths,
    features: featureRules,
    recent: journal.recent,
    supervisor: supervising,
    append(events) {
      const stamped = append(events);
      loop.turn();
      return stamped;
    },
    get profile() {
      return context.project.profile;
    },
    get tracker() {
      return context.tracker;
    },
    get state() {
      return journal.state;
    },
    get waits() {
      return latest?.waits ?? new Map();
    },
  };

  const call: Supervisor["call"] = (command, input, caller) => {
    async function run(): Promise<unknown> {
      if (command === "done" && caller.kind === "worker") await refuseEarlyDone(context, caller.name);
      return execute(host, command, input, caller);
    }
    return caller.kind === "worker" ? runWorkersCall({ context, loop, supervising }, caller.name, run) : run();
  };

  function stop({ closeWindows }: { closeWindows: boolean }): Promise<void> {
    stopping ??= (async () => {
      server?.close();
      await Promise.all([world.stop(), loop.halt()]);
      stayAwake(false);
      try {
        if (closeWindows) await Promise.all(Object.keys(journal.state.workers).map(closeForNow));
        journal.append([{ type: "supervisor.stopped" }]);
        journal.flush();
        journal.snapshot();
      } catch (error) {
        // The next start finds out for itself what could not be recorded.
        if (!isDiskFull(error)) throw error;
      }
      journal.close();
      turns.emit("turn");
    })();
    stopping.then(ended.resolve, ended.reject);
    return stopping;
  }

  /** The worker keeps its conversation, and gets a window again when it is next needed. */
  async function closeForNow(name: string): Promise<void> {
    await closeWindow(context, name);
    if (journal.state.workers[name]?.window?.pane)
      journal.append([{ type: "worker.exited", worker: name, exit: null }]);
  }

  if (only === undefined) recordStart(project);
  journal.append([{ type: "supervisor.started", pid: process.pid }]);
  await takeBranches(journal.state, fetched);
  if (journal.state.branches) await baseSeen(journal.state.branches.baseSha);
  const world = await watchWorld(context);
  loop.turn();
  if (only === undefined) server = await serve(host, call);
  return {
    host,
    context,
    call,
    stop,
    ended: ended.promise,
    turned: () => once(turns, "turn"),
    hasDecided,
    isIdle: () => latest !== undefined && !loop.isStalled() && hasDecided() && isIdle(journal.state, latest),
  };
}
