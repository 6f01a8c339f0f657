// A journal of 0.1.0 shows the same, and its queue is answered in the same way, in every later version.
// Beside each journal lie its profile, its local issues if it has any, and what 0.1.0 gave for it.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { clientFor } from "../../src/api/client.ts";
import { pathsIn } from "../../src/paths.ts";
import { serveGitHub } from "../support/github/server.ts";
import { jsonLines, scratchFolder, writeFiles } from "../support/project.ts";
import { beside, expectAsRecorded, fixture, matching, readRecord } from "./fixtures.ts";

const queues = matching("0.1.0/queues/*.jsonl");
const journals = [...matching("0.1.0/journals/*.jsonl"), ...queues];
const eventsOf = (journal: string) => jsonLines(fixture(journal));
const names: Record<"events" | "effects" | "entryKinds", string[]> & {
  /** Each cause of a queue entry, with a pattern for `<kind>: <text>`. */
  entries: Record<string, string>;
} = readRecord("0.1.0/names.json");

// What the answers in queues/github.jsonl close.
const github = await serveGitHub();
github.addMilestone("v1");
for (let count = 0; count < 5; count++) github.addIssue();
afterAll(github.close);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Opens a scratch copy of a journal, with no supervisor, a second after its last event. */
function open(journal: string, events = eventsOf(journal)) {
  const folder = scratchFolder();
  writeFiles(folder, {
    "pipeline.toml": readFileSync(fixture(beside(journal, ".toml")), "utf8").replace("GITHUB_URL", github.url),
    "state/journal.jsonl": events.map((event) => `${JSON.stringify(event)}\n`).join(""),
  });
  const issues = fixture(beside(journal, ""));
  if (existsSync(issues)) cpSync(issues, join(folder, ".pipeline/issues"), { recursive: true });
  vi.stubEnv("TZ", "UTC").stubEnv("GITHUB_TOKEN", github.token);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(events.at(-1).at) + 1000 });
  return clientFor(pathsIn(join(folder, "pipeline.toml"), join(folder, "state")));
}

/** The status without each worker's history, which would make most of a record. */
async function shortStatus({ call }: ReturnType<typeof open>) {
  const status = await call("status", {});
  return { ...status, workers: status.workers.map(({ name, item, state, flag }) => ({ name, item, state, flag })) };
}

test.for(journals)("%s gives the same status, items and log", async (journal) => {
  const { call } = open(journal);
  const show: Record<string, unknown> = {};
  const ids = new Set<string>(eventsOf(journal).flatMap(({ issue, item }) => issue?.id ?? item ?? []));
  for (const item of ids) show[item] = await call("show", { item });
  const outputs = { status: await call("status", {}), show, log: await call("log", { last: 500 }) };
  expectAsRecorded(journal, outputs, ".outputs.json");
});

test.for(queues)("each answer to each entry of %s has the same outcome", async (journal) => {
  const answers: Record<string, unknown> = {};
  const { seq } = eventsOf(journal).at(-1);
  for (const { id, options } of readRecord(beside(journal, ".outputs.json")).status.queue) {
    for (const text of [...options, "In my own words"]) {
      const client = open(journal);
      answers[`${id} ${text}`] = await client.call("answer", { question: id, text }).then(
        async ({ outcome }) => ({
          outcome,
          status: await shortStatus(client),
          log: (await client.call("log", {})).filter((line) => line.seq > seq).map((line) => line.text),
        }),
        ({ message, exitCode }) => ({ refusal: message, exitCode }),
      );
    }
  }
  expectAsRecorded(journal, answers, ".answers.json");
});

// A real journal is cut where the effect starts. The line of its failure is made here, as 0.1.0 wrote such lines.
test.for(names.effects)("the effect %s shows the same when it is under way, and when it has failed", async (kind) => {
  const starts = (event) => event.type === "effect.started" && event.effect.kind === kind;
  const journal = journals.find((name) => eventsOf(name).some(starts)) as string;
  const whole = eventsOf(journal);
  const events = whole.slice(0, whole.findIndex(starts) + 1);
  const { seq, at } = events.at(-1);
  const failure = { v: 1, seq: seq + 1, at, type: "effect.failed", effect: `e${seq}`, error: "it broke" };
  expectAsRecorded(`0.1.0/effects/${kind}`, {
    underWay: await shortStatus(open(journal, events)),
    failedForNow: await shortStatus(open(journal, [...events, { ...failure, passing: true }])),
    failedForGood: await shortStatus(open(journal, [...events, { ...failure, passing: false }])),
  });
});

test("the journals hold every event, every effect, and an open queue entry of every kind and cause", () => {
  const events = journals.flatMap(eventsOf);
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted);
  expect(new Set(events.map(({ type }) => type))).toEqual(new Set(names.events));
  expect(new Set(ofType("effect.started").map(({ effect }) => effect.kind))).toEqual(new Set(names.effects));
  expect(new Set(ofType("effect.done").map(({ kind }) => kind))).toEqual(new Set(names.effects));

  const entries = queues.flatMap((journal) => readRecord(beside(journal, ".outputs.json")).status.queue);
  expect(new Set(entries.map(({ kind }) => kind))).toEqual(new Set(names.entryKinds));
  const isOpen = (pattern: string) =>
    entries.some(({ kind, text }) => new RegExp(pattern, "s").test(`${kind}: ${text}`));
  expect(Object.entries(names.entries).filter(([, pattern]) => !isOpen(pattern))).toEqual([]);
});
