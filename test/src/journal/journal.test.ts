import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openJournal } from "../../../src/journal/journal.ts";
import { replay } from "../../../src/journal/read.ts";
import { pathsIn } from "../../../src/paths.ts";
import { parseIssue } from "../../../src/tracker/markdown.ts";
import { key, scratchFolder } from "../../support/project.ts";

function written() {
  const paths = pathsIn("pipeline.toml", scratchFolder());
  const open = () => openJournal(paths, () => [key]);
  const journal = open();
  journal.append([
    { type: "issue.seen", issue: parseIssue("1", `# Café ${key}`).issue },
    { type: "paused" },
    { type: "item.closed", item: "1", reason: "withdrawn" },
  ]);
  journal.close();
  return { file: paths.journal, open, state: journal.state, text: () => readFileSync(paths.journal, "utf8") };
}

test("a replay gives the writer's state, and neither holds a key", () => {
  const { file, state, text } = written();
  expect(replay(file).state).toEqual(state);
  expect(state.items[1].issue.title).toBe("Café [redacted]");
  expect(text()).not.toContain(key);
});

test("a journal cut at any byte replays its whole lines", () => {
  const { file } = written();
  const bytes = readFileSync(file);
  for (let cut = 0; cut <= bytes.length; cut++) {
    writeFileSync(file, bytes.subarray(0, cut));
    expect(replay(file).state.seq).toBe(bytes.subarray(0, cut).filter((byte) => byte === 10).length);
  }
});

test("the next event replaces a torn line", () => {
  const { file, open } = written();
  appendFileSync(file, '{"v":1,"seq":4,"at');
  const journal = open();
  journal.append([{ type: "resumed" }]);
  journal.close();
  expect(replay(file).state).toMatchObject({ seq: 4, paused: false });
});

test.each([
  ["broken JSON", (text) => text.replace('"paused"', '"paused'), ":2: the journal is damaged"],
  ["a lost line", (text) => text.replace(/\n.*/, ""), ":2: the journal is damaged: expected event 2, found 3"],
  ["an unknown event", (text) => text.replace("paused", "napped"), ":2: the journal is damaged"],
  [
    "a field of the wrong type",
    (text) => text.replace('"withdrawn"', "7"),
    ':3: the journal is damaged: the event "item.closed" has a wrong reason: Invalid input: expected string',
  ],
  [
    "a missing inner field",
    (text) => text.replace('"open":true,', ""),
    ':1: the journal is damaged: the event "issue.seen" has a wrong issue.open',
  ],
  [
    "an effect of the wrong shape",
    (text) => text.replace('"paused"', '"effect.started","effect":{"kind":"push","item":"1","onto":"a"}'),
    ':2: the journal is damaged: the effect "push" has a wrong sha',
  ],
  ["a whole last line of rubbish", (text) => `${text}null\n`, ":4: the journal is damaged"],
  ["a file of zeros", (text) => "\0".repeat(text.length), ":1: the journal is damaged"],
  ["a newer format", (text) => text.replace('"v":1,"seq":3', '"v":99,"seq":3'), ":3: written by a newer pipeline"],
])("%s is named by line, and the file is left alone", (_name, damage, message) => {
  const { file, open, text } = written();
  const damaged = damage(text());
  writeFileSync(file, damaged);
  expect(open).toThrow(file + message);
  expect(open, "the lock is free again").toThrow(file + message);
  expect(text()).toBe(damaged);
});

test("there is one writer at a time", () => {
  const { open } = written();
  const first = open();
  expect(open()).toBeUndefined();
  first.close();
  const second = open();
  expect(second.state.seq).toBe(3);
  second.close();
});

test("a batch with an illegal transition is neither applied nor written", () => {
  const { open, text, state } = written();
  const [before, journal] = [text(), open()];
  const batch = [{ type: "resumed" }, { type: "item.moved", item: "1", step: "code" }];
  expect(() => journal.append(batch)).toThrow("#1 cannot go from closed to running");
  journal.close();
  expect([text(), journal.state]).toEqual([before, state]);
});
