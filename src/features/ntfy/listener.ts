import { setTimeout as sleep } from "node:timers/promises";
import type { EffectContext } from "../../effects/context.ts";
import { messageOf, Outage, Refusal } from "../../errors.ts";
import { readTap } from "./buttons.ts";
import { publish, type Received, subscribe, topicOf } from "./topic.ts";

const task = "listening to ntfy";
const longestDelay = 60_000;

/** Listens to whichever topic the profile names now. Gives the way to stop. */
export function listenForTaps(context: EffectContext): () => void {
  let current: { url?: string; abort: AbortController } | undefined;
  function follow(): void {
    const url = context.project.profile.notify.ntfy;
    if (current && current.url === url) return;
    current?.abort.abort();
    current = { url, abort: new AbortController() };
    if (url) void listen(context, url, current.abort.signal);
    else if (context.state.problems[task]) void context.inBackground(task, () => {});
  }
  follow();
  const timer = setInterval(follow, 1000);
  return () => {
    clearInterval(timer);
    current?.abort.abort();
  };
}

/** Begins with all that the server keeps, which holds the taps made while no supervisor ran. Spent ones do nothing. */
async function listen(context: EffectContext, url: string, signal: AbortSignal): Promise<void> {
  let since = "all";
  for (let delay = 1000; !signal.aborted; delay = Math.min(2 * delay, longestDelay)) {
    let stream = [] as AsyncIterable<Received> | Received[];
    await context.inBackground(task, async () => {
      try {
        stream = await subscribe(topicOf(context.project.profile, url), since, signal);
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });
    try {
      for await (const { event, id, message } of stream) {
        if (event === "keepalive") delay = 1000;
        if (event !== "message" || !id || signal.aborted) continue;
        await context.inBackground("taking an answer from ntfy", async () => {
          await takeTap(context, url, id, message ?? "");
          since = id;
        });
        // The next connection gives it again.
        if (since !== id) break;
        delay = 1000;
      }
    } catch {
      // The connection broke. If the next one cannot be made, that is reported.
    }
    await sleep(delay, undefined, { signal }).catch(() => {});
  }
}

async function takeTap(context: EffectContext, url: string, message: string, text: string): Promise<void> {
  const { paths, profile } = context.project;
  const tap = readTap(paths, context.state, text);
  if (!tap || tap.entry.refusedTaps?.includes(message)) return;
  const { entry, option } = tap;
  let refusal: string | null = null;
  try {
    await context.answer(entry.id, option);
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof Outage) throw error;
    refusal = messageOf(error);
  }
  const label = entry.choices[option - 1]?.label ?? "";
  context.append([{ type: "ntfy.tapped", entry: entry.id, about: entry.item, message, label, refusal }]);
  if (refusal)
    await publish(topicOf(profile, url), { title: `${profile.project.name}: ${entry.id} refused`, message: refusal });
}
