import type { EffectContext } from "./context.ts";

/** Runs a background task now, and again `tracker.poll` after each run. Gives the way to stop. */
export async function keepPolling(context: EffectContext, task: string, work: () => unknown): Promise<() => void> {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  async function round(): Promise<void> {
    await context.inBackground(task, work);
    if (!stopped) timer = setTimeout(() => void round(), context.project.profile.tracker.poll);
  }
  await round();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
