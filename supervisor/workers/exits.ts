import { underWay, workerState } from "../../src/core/lookup.ts";
import type { Worker } from "../../src/core/worker.ts";
import { isAlive } from "../../src/is-alive.ts";
import type { Context } from "../context.ts";

const signalEvery = 500;
/** A process that nobody has reaped still answers a signal, so tmux is asked after this many signals anyway. */
const signalsPerAsk = { atWork: 6, idle: 40 };

/** Asks tmux which workers' processes have ended. If it does not answer, nothing is known and nothing is done. */
export const findExits = (context: Context): Promise<void> =>
  context.inBackground("asking tmux about the workers", () => recordExits(context));

async function recordExits(context: Context): Promise<void> {
  const before = withPanes(context);
  if (before.length === 0) return;
  const panes = await context.session.panes();
  for (const { name, window } of withPanes(context)) {
    if (!before.some((worker) => worker.window?.id === window?.id)) continue;
    const pane = panes.find(({ opening }) => opening === window?.id);
    if (pane && !pane.exit) continue;
    context.catchUp(name);
    context.append([{ type: "worker.exited", worker: name, exit: pane?.exit ?? "is gone: its window was closed" }]);
  }
}

/** An agent is tmux's child and not ours, so no event tells of its end. Gives the way to stop looking. */
export function watchExits(context: Context): () => void {
  let signals = 0;
  let asking = false;
  const timer = setInterval(() => {
    const workers = withPanes(context);
    const idle = workers.every((worker) => workerState(context.state, worker) === "idle");
    const due = ++signals >= signalsPerAsk[idle ? "idle" : "atWork"];
    if (asking || (!due && workers.every(({ window }) => isAlive(window?.pid as number)))) return;
    signals = 0;
    asking = true;
    void findExits(context).finally(() => (asking = false));
  }, signalEvery);
  return () => clearInterval(timer);
}

function withPanes({ state }: Context): Worker[] {
  const closing = new Set(underWay(state, "close").map(({ worker }) => worker));
  return Object.values(state.workers).filter((worker) => worker.window?.pane && !closing.has(worker.name));
}
