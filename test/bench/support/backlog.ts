import { once } from "node:events";
import { createServer } from "node:net";
import { onLines } from "../../../src/api/socket.ts";

/** Stands in for a supervisor with many items, so that only the TUI is measured. */
export async function serveBacklog(path, count) {
  const at = new Date(Date.now() - 5 * 3_600_000).toISOString();
  const item = (number, costUsd = 0.31) => {
    const [id, title] = [String(number), `Round the totals of report ${number}`];
    return { id, title, step: "code", status: "queued", reason: null, costUsd, since: at, landed: null, flag: null };
  };
  const usage = { costUsd: 0.31, input: 9000, output: 900, cacheRead: 90_000, cacheWrite: 0, turns: 9 };
  const detail = (id) => ({
    ...item(Number(id)),
    body: `Report ${id} rounds its totals down. `.repeat(12),
    steps: ["code", "checks", "review", "land", "close"].map((name) => ({ name, state: "ahead" })),
    verdicts: [],
    usage,
    log: [{ seq: 1, at, item: id, text: "filed" }],
  });
  const send = (socket, output) => socket.write(`${JSON.stringify({ output })}\n`);
  const update = (items, news, project = "shop") => {
    const spend = { todayUsd: 7.42, capUsd: 25 };
    return {
      status: {
        project,
        base: "integration",
        supervisor: { pid: 1 },
        jailed: true,
        problems: [],
        items,
        workers: [],
        queue: [],
        spend,
      },
      gone: [],
      news,
    };
  };
  const all = Array.from({ length: count }, (_, index) => item(index + 1));
  let watcher;
  const server = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    onLines(socket, (line) => {
      const { command, input } = JSON.parse(line);
      if (command === "activity") return socket.destroy();
      if (command === "watch") watcher = socket;
      send(socket, command === "watch" ? update(all, []) : detail(input.item));
      if (command !== "watch") socket.end();
    });
  });
  await once(server.listen(path), "listening");
  return {
    /** Changes one item and adds a sentence. A new name for the project shows when that has been drawn. */
    push(seq, project) {
      const changed = item((seq % count) + 1, seq / 100);
      send(watcher, update([changed], [{ seq, at, item: changed.id, text: `turn ${seq}` }], project));
    },
    close: () => server.close(),
  };
}
