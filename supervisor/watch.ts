import { unwatchFile, watchFile } from "node:fs";
import pLimit from "p-limit";
import { keyFiles } from "../src/profile/keys.ts";
import { notices } from "../src/tracker/intake.ts";
import type { Context } from "./context.ts";
import { readIssue, readIssues } from "./issues.ts";
import { reloaded } from "./reload.ts";
import { keepTidy } from "./tidy.ts";
import { keepStatusLine } from "./tmux/status-line.ts";
import { findExits, watchExits } from "./workers/exits.ts";
import { followLogs } from "./workers/logs.ts";

const minute = 60_000;

export type Watch = {
  /** Brings what is watched and shown into line with the state. */
  follow(): void;
  /** Reads everything again, after a time in which nothing could be recorded. */
  readAgain(): void;
  /** Reads the profile and some items' issues now, since a watch is always a little behind. */
  readInputs(items: string[]): Promise<unknown>;
  stop(): Promise<void>;
};

/** Learns what happened while no supervisor ran, and from then on turns each change outside into events. */
export async function watchWorld(context: Context): Promise<Watch> {
  const { inBackground } = context;
  let over = false;
  const readTracker = (): Promise<unknown> => readIssues(context, () => over);
  const trackerChanged = (): Promise<void> => inBackground("taking in issues", readTracker);
  async function readEverything(): Promise<unknown> {
    for (const name of Object.keys(context.state.workers)) context.catchUp(name);
    const [refusal] = await Promise.all([readTracker(), findExits(context)]);
    return refusal;
  }

  let stopTracker = await context.tracker.watch(trackerChanged, context.state);
  const refusal = await readEverything().catch((error: unknown) => error);
  if (refusal) {
    await stopTracker();
    throw refusal;
  }

  async function reloadNow(): Promise<void> {
    const { project: old, tracker } = context;
    const { project, problems } = await reloaded(old);
    if (project !== old) context.adopt(project);
    if (project.mirror !== old.mirror) void inBackground("fetching", context.fetch);
    if (context.tracker !== tracker) {
      await stopTracker();
      stopTracker = await context.tracker.watch(trackerChanged, context.state);
      void trackerChanged();
    }
    context.append(notices(context.state, "profile", problems));
  }
  const reloads = pLimit(1);
  const reload = (): Promise<void> => reloads(() => inBackground("reloading the profile", reloadNow));
  const profileChanged = (): void => void reload();
  // Polling follows the name through an editor's rename, a link and a checkout alike.
  watchFile(context.project.paths.profile, { interval: 500 }, profileChanged);
  await reload();

  // A key that replaces another has to be kept out of the journal too.
  const keys = keyFiles(context.project.profile);
  const keyChanged = (): void => void inBackground("reading the keys", () => context.adopt(context.project));
  for (const file of keys) watchFile(file, { interval: 1000 }, keyChanged);

  const logs = followLogs(context);
  const statusLine = keepStatusLine(context);
  const stops = [
    watchExits(context),
    keepTidy(context),
    ...(await Promise.all(context.features.flatMap(({ watch }) => watch?.(context) ?? []))),
  ];
  // While the base is ahead, a person may merge it at any moment, and the count should follow.
  let minutes = 0;
  const fetches = setInterval(() => {
    if (++minutes % 5 === 0 || context.state.branches?.ahead) void inBackground("fetching", context.fetch);
  }, minute);
  return {
    follow() {
      logs.follow(context.state);
      statusLine.changed();
    },
    readAgain() {
      void inBackground("taking in issues", readEverything);
      void reload();
    },
    readInputs: (items) =>
      Promise.all([reload(), ...(context.tracker.forge ? items.map((id) => readIssue(context, id)) : [readTracker()])]),
    async stop() {
      over = true;
      unwatchFile(context.project.paths.profile, profileChanged);
      for (const file of keys) unwatchFile(file, keyChanged);
      await reloads(() => {});
      clearInterval(fetches);
      for (const stop of stops) stop();
      statusLine.stop();
      await Promise.all([logs.stop(), stopTracker()]);
    },
  };
}
