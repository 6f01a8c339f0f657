import type { Supervising } from "../../src/api/host.ts";
import type { Context } from "../context.ts";
import { isDiskFull } from "../disk.ts";
import type { Loop } from "../loop.ts";
import { waitFor } from "../wait.ts";

/** How long an agent may take to log what it has done. */
const logLag = 5000;

type Parts = { context: Context; loop: Loop; supervising: Supervising };

/** Runs a worker's call once its log has been read. A worker can do nothing about a full disk, so its call waits that out. */
export async function runWorkersCall(
  { context, loop, supervising }: Parts,
  worker: string,
  run: () => Promise<unknown>,
): Promise<unknown> {
  for (;;) {
    try {
      // The turn that made this call is paid for by the assignment that the call may end.
      await readUpToBrief(context, worker);
      const output = await run();
      await supervising.until(() => !loop.isStalled());
      return output;
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      loop.stall();
      await supervising.until(() => !loop.isStalled());
    }
  }
}

/** An agent may write its log a moment after it acts, so a call can come before the proof that it has its brief. */
async function readUpToBrief(context: Context, name: string): Promise<void> {
  const isAhead = (): boolean =>
    Object.values(context.state.messages).some(
      ({ worker, body, rings }) => worker === name && rings > 0 && "brief" in body,
    );
  await waitFor(() => {
    context.catchUp(name);
    return !isAhead();
  }, logLag);
}
