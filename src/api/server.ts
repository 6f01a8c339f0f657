import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { dirname } from "node:path";
import { Mistake, messageOf, Refusal } from "../errors.ts";
import { limits } from "../limits.ts";
import type { Update } from "./client.ts";
import type { Caller, Name } from "./commands.ts";
import type { Host } from "./host.ts";
import { statusOf } from "./outputs/status.ts";
import type { Item } from "./shapes.ts";
import { onLines, type Reply, type Request, refuseStrangersFolder } from "./socket.ts";

export type Server = { changed(): void; close(): void };
type Run = (command: Name, input: unknown, caller: Caller) => Promise<unknown>;

/** At most this often, so that a burst of events makes one frame. */
const updateEvery = 25;

/** Serves the command table on a socket that only its owner can open. The caller holds the state lock. */
export async function serve(host: Host, run: Run): Promise<Server> {
  const path = host.paths.socket;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  refuseStrangersFolder(path);
  rmSync(path, { force: true });
  const watchers = new Map<Socket, () => void>();
  let timer: NodeJS.Timeout | undefined;

  async function answer(socket: Socket, line: string): Promise<void> {
    const { command, input, caller = { kind: "person" } } = JSON.parse(line) as Request;
    if (command !== "watch") return void socket.end(lineOf({ output: await run(command, input, caller) }));
    if (caller.kind !== "person")
      throw new Refusal(`A ${"role" in caller ? caller.role : caller.kind} may not call watch.`);
    const update = updater(host, socket);
    watchers.set(socket, update);
    socket.on("drain", update).on("close", () => watchers.delete(socket));
    update();
  }

  const server = createServer((socket) => {
    const refuse = (error: unknown): void => {
      if (socket.writable)
        socket.end(lineOf({ error: messageOf(error), exitCode: error instanceof Refusal ? error.exitCode : 1 }));
    };
    socket.on("error", () => socket.destroy());
    onLines(socket, (line) => void answer(socket, line).catch(refuse));
    socket.on("data", () => {
      if (socket.bytesRead <= limits.request) return;
      refuse(new Mistake(`The request is larger than the limit of ${limits.request} bytes.`));
      socket.removeAllListeners("data");
    });
  });
  const mask = process.umask(0o177);
  server.listen(path);
  process.umask(mask);
  await once(server, "listening");
  chmodSync(path, 0o600);

  const updateAll = (): void => {
    timer = undefined;
    for (const update of watchers.values()) update();
  };
  return {
    changed() {
      if (watchers.size > 0) timer ??= setTimeout(updateAll, updateEvery);
    },
    close() {
      clearTimeout(timer);
      updateAll();
      server.close();
      for (const socket of watchers.keys()) socket.destroySoon();
    },
  };
}

const lineOf = (reply: Reply): string => `${JSON.stringify(reply)}\n`;

/** Sends one watcher what it has not seen. One that does not read is left to catch up later. */
function updater(host: Host, socket: Socket): () => void {
  let sent = new Map<string, Item>();
  let seq = -1;
  return () => {
    if (socket.writableNeedDrain) return;
    const status = statusOf(host);
    const listed = new Map(status.items.map((item) => [item.id, item]));
    const update: Update = {
      status: { ...status, items: status.items.filter((item) => sent.get(item.id) !== item) },
      gone: [...sent.keys()].filter((id) => !listed.has(id)),
      news: host.recent.slice(-500).filter((sentence) => sentence.seq > seq),
    };
    sent = listed;
    seq = host.state.seq;
    socket.write(lineOf({ output: update }));
  };
}
