import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workerState } from "../../../src/core/lookup.ts";
import { newWorker } from "../../../src/core/workers/state.ts";
import { pathsIn } from "../../../src/paths.ts";
import { apply, emptyState } from "../../../src/rules.ts";
import { readLog } from "../../../supervisor/workers/logs.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

const name = "coder-1";
const usage = { input: 10, output: 5, cost: { total: 0.5 } };
const user = (text) => ({ type: "message", message: { role: "user", content: [{ type: "text", text }] } });
const reply = (more) => ({ type: "message", message: { role: "assistant", content: [], stopReason: "stop", ...more } });
const failure = reply({ stopReason: "error", errorMessage: "prompt is too long" });
const settled = { type: "custom", customType: "pipeline", data: { kind: "settled", aborted: false } };
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

/** A worker whose log the test writes. Each append is read a second after the last. */
function following() {
  const folder = join(scratchFolder(), "my state.v2");
  const paths = pathsIn(join(folder, "pipeline.toml"), folder);
  writeFiles(paths.worker(name), { "session.jsonl": "" });
  const worker = newWorker({ name, role: "coder", model: "scripted/coder", writes: true }, 0);
  let state = { ...emptyState(), items: { 1: { spend: {}, used: {} } }, workers: { [name]: { ...worker, item: "1" } } };
  let now = 0;
  const record = (event) => {
    now += 1000;
    state = apply(state, [{ ...event, v: 1, seq: state.seq + 1, at: new Date(now).toISOString() }]);
  };
  return {
    paths,
    send(text) {
      record({ type: "message.sent", worker: name, text });
      writeFiles(paths.worker(name), { [`outbox/m${state.seq}.md`]: text });
    },
    append(bytes) {
      appendFileSync(join(paths.worker(name), "session.jsonl"), bytes);
      for (const event of readLog(paths, state, state.workers[name])) record(event);
      return {
        ...state.workers[name],
        state: workerState(state, state.workers[name]),
        pending: Object.keys(state.messages),
      };
    },
  };
}

test("metadata and unknown entries after a turn leave the worker idle, and its idle clock running", () => {
  const { append } = following();
  expect(append(lines(user("go"), reply({ usage }))).state).toBe("busy");
  const { activeAt } = append(lines(settled));
  const later = lines(
    { type: "session_info", name: "x" },
    { type: "novel", message: { role: "novel", content: 7 } },
    null,
  );
  expect(append(later)).toMatchObject({ state: "idle", activeAt, usage: { usd: 0.5 } });
});

test("an error that a compaction and more work follow is no failure, and one that ends the turn is", () => {
  const { append } = following();
  expect(append(lines(user("go"), failure)).state).toBe("busy");
  const recovered = append(lines({ type: "compaction", usage }, reply({ usage }), settled));
  expect(recovered).toMatchObject({ state: "idle", error: null, usage: { usd: 1 } });
  expect(append(lines(user("more"), failure, settled)).error).toEqual({ text: "prompt is too long" });
});

test("a reply from a server that counts no tokens is still a turn, and still clears an error", () => {
  const worker = following().append(lines(user("go"), failure, { type: "compaction" }, reply({}), settled));
  expect(worker).toMatchObject({ error: null, usage: { turns: 1, unpriced: 1 } });
});

test("an append that ends inside a character waits for the rest, and U+2028 ends no line", () => {
  const { send, append } = following();
  send("a\u2028🙂");
  const bytes = Buffer.from(lines(user("a\u2028🙂")));
  const cut = bytes.indexOf("🙂") + 2;
  expect(append(bytes.subarray(0, cut))).toMatchObject({ offset: 0, pending: ["m1"] });
  expect(append(bytes.subarray(cut))).toMatchObject({ offset: bytes.length, pending: [] });
});

test("one turn confirms one of two equal messages, and a person's turn confirms none", () => {
  const { send, append } = following();
  send("same");
  send("same");
  expect(append(lines(user("typed"))).pending).toEqual(["m1", "m2"]);
  expect(append(lines(user("same"))).pending).toEqual(["m2"]);
});

test("a worker's own log is read past a torn line, and never a newer log beside it", () => {
  const { paths, append } = following();
  append(`{"type":"mess\n${lines(reply({ usage }))}`);
  writeFiles(paths.worker(name), { "newer.jsonl": lines(reply({ usage }), reply({ usage })) });
  expect(append("").usage.usd).toBe(0.5);
});
