import { appendFileSync, copyFileSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { tryLock } from "../../../../src/journal/lock.ts";
import { addEntries, entriesOf, gather } from "../../../../supervisor/agents/claude/log.ts";
import { scratchFolder } from "../../../support/project.ts";

const read = vi.hoisted(() => ({ bytes: 0 }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  function readSync(...args) {
    const bytes = fs.readSync(...args);
    read.bytes += bytes;
    return bytes;
  }
  return { ...fs, readSync };
});

const call = (n) => ({
  type: "assistant",
  uuid: `a${n}`,
  message: { id: `r${n}`, usage: { output_tokens: 10 }, content: [{ type: "tool_use", id: `c${n}`, name: "bash" }] },
});
const result = (n) => ({
  type: "user",
  uuid: `u${n}`,
  message: { content: [{ type: "tool_result", tool_use_id: `c${n}` }] },
});
const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

function worker() {
  const folder = scratchFolder();
  const [transcript, log, index] = ["first.jsonl", "session.jsonl", "gather.lock"].map((name) => join(folder, name));
  addEntries(folder, [{ transcript }]);
  return {
    folder,
    transcript,
    log,
    index,
    write(...entries) {
      appendFileSync(transcript, lines(...entries));
      expect(gather(folder)).toBe(true);
    },
    facts: () => entriesOf(folder).flatMap(({ facts = [] }) => facts.map(({ kind, name }) => `${kind} ${name}`)),
    charged: () => entriesOf(folder).flatMap(({ charge, reply }) => (charge ? reply[0] : [])),
  };
}

test("each byte of the transcript and the log is read once, however often they are gathered", () => {
  const { folder, transcript, log, write } = worker();
  read.bytes = 0;
  for (let n = 0; n < 50; n++) {
    expect(gather(folder, `c${n}`)).toBe(false);
    write(call(n), result(n), { type: "metadata" });
    expect(gather(folder, `c${n}`)).toBe(true);
  }
  expect(read.bytes).toBe(statSync(transcript).size + statSync(log).size);
});

test("a folder from 0.1.0, which has a log and an empty lock file, carries on with nothing counted twice", () => {
  const { folder, transcript, index, write, facts, charged } = worker();
  writeFileSync(transcript, lines(call(1)));
  const tokens = { input: 0, output: 10, cacheRead: 0, cacheWrite: 0, keptAnHour: 0 };
  const logged = { uuid: "a1", calls: [["c1", "bash"]], reply: ["r1", tokens], charge: { at: 1, usage: {} } };
  addEntries(folder, [
    { transcript, end: statSync(transcript).size, ...logged, facts: [{ kind: "tool", name: "bash" }] },
  ]);
  const release = tryLock(index);
  expect(gather(folder)).toBe(false);
  release();
  write(call(1), result(1), call(2));
  expect(facts()).toEqual(["tool bash", "result bash", "tool bash"]);
  expect(charged()).toEqual(["r1", "r2"]);
});

test.for([
  ["before the log is written", () => 0],
  ["inside an entry", () => 20],
  ["before an entry's newline", (added) => added.indexOf("\n")],
  ["between entries", (added) => added.indexOf("\n") + 1],
  ["before the index is saved", (added) => added.length],
])("a crash %s loses nothing and doubles nothing", ([, kept]) => {
  const { log, index, write, facts, charged } = worker();
  write(call(1));
  const { size } = statSync(log);
  copyFileSync(index, `${index}.before`);
  write(call(2), result(2));
  truncateSync(log, size + kept(readFileSync(log, "utf8").slice(size)));
  copyFileSync(`${index}.before`, index);
  write(call(3));
  expect(facts()).toEqual(["tool bash", "tool bash", "result bash", "tool bash"]);
  expect(charged()).toEqual(["r1", "r2", "r3"]);
});
