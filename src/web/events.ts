import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../api/client.ts";
import type { Status } from "../api/shapes.ts";
import { messageOf } from "../errors.ts";

type Update = { status: Status } | { error: string };

/** Makes the server-sent event for a status. */
type Shape = (status: Status) => object | Promise<object>;

const sendEvery = 150;
const pollEvery = 1000;

/** Follows the supervisor or, while none runs, the journal, until the page is closed. A failure is sent as `{error}`. */
export async function streamStatus(client: Client, response: ServerResponse, shape: Shape): Promise<void> {
  const send = sender(response, shape);
  let hangUp: (() => void) | undefined;
  response.on("close", () => hangUp?.());
  for (let seen = ""; !response.closed; await sleep(pollEvery)) {
    const update = await new Promise((lost) => {
      hangUp = client.watch((status) => {
        seen = "";
        send({ status });
      }, lost);
    })
      .then(async () => ({ status: await client.call("status", {}) }))
      .catch(failure);
    if (JSON.stringify(update) !== seen) send(update);
    seen = JSON.stringify(update);
  }
}

const failure = (error: unknown): Update => ({ error: messageOf(error) });

/** Of a burst of updates, or of those that a slow page has not read, only the latest is sent. */
function sender(response: ServerResponse, shape: Shape): (update: Update) => void {
  let latest: Update | undefined;
  let sending = false;
  const eventOf = async (update: Update): Promise<object> => ("status" in update ? shape(update.status) : update);
  async function flush(): Promise<void> {
    for (sending = true; latest && !response.closed; await sleep(sendEvery)) {
      if (response.writableNeedDrain) continue;
      const update = latest;
      latest = undefined;
      response.write(`data: ${JSON.stringify(await eventOf(update).catch(failure))}\n\n`);
    }
    sending = false;
  }
  return (update) => {
    latest = update;
    if (!sending) void flush();
  };
}
