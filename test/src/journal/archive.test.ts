import { rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { execute } from "../../../src/api/execute.ts";
import { milestonesView } from "../../../src/api/outputs/milestones.ts";
import { decideAll } from "../../../src/core/decide.ts";
import { archiveOf } from "../../../src/journal/archive.ts";
import { openJournal } from "../../../src/journal/journal.ts";
import { replay } from "../../../src/journal/read.ts";
import { pathsIn } from "../../../src/paths.ts";
import { featureRules, plan } from "../../../src/rules.ts";
import { parseIssue } from "../../../src/tracker/markdown.ts";
import { runWithBusyCoder } from "../../support/core.ts";
import { profileOf } from "../../support/profile.ts";
import { scratchFolder } from "../../support/project.ts";

const day = 86_400_000;
const usage = { usd: 1, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, turns: 1, unpriced: 0 };
const issue = (id, open) => ({ ...parseIssue(id, `# Issue ${id}`).issue, milestone: "v1", open });

function opened(events = []) {
  const paths = pathsIn("pipeline.toml", scratchFolder());
  const journal = openJournal(paths, () => []);
  onTestFinished(() => journal.close());
  journal.append([...events.map(({ v, seq, at, ...event }) => event), { type: "paused" }]);
  const profile = profileOf({ archive: { keep: 4 } });
  const host = () => ({ ...journal, paths, profile, features: featureRules, waits: new Map(), supervisor: null });
  return {
    paths,
    journal,
    call: (name, input) => execute(host(), name, input, { kind: "person" }),
    decide: (later = 0) => decideAll(journal, (state) => plan(state, profile, Date.now() + later)),
    live: () => Object.keys(journal.state.items),
    close(id, { kept = null, open = false } = {}) {
      const [, , , { seq }] = journal.append([
        { type: "issue.seen", issue: issue(id, true) },
        { type: "issue.seen", issue: issue(id, open) },
        { type: "item.closed", item: id, reason: "over" },
        { type: "effect.started", effect: { kind: "clean", item: id } },
      ]);
      journal.append([{ type: "effect.done", effect: `e${seq}`, kind: "clean", result: { kept } }]);
    },
  };
}

test("finished items leave the state by count and by age, and one with a tree or an open issue stays", async () => {
  const { close, decide, live, call, journal } = opened();
  close("1", { kept: "its work has not landed" });
  close("2", { open: true });
  for (const id of "34567") close(id);
  decide();
  expect(live()).toHaveLength(7);
  close("8");
  decide();
  expect(live()).toEqual([..."125678"]);
  decide(15 * day);
  expect(live()).toEqual(["1", "2"]);
  expect(milestonesView(journal.state)).toMatchObject([{ name: "v1", total: 8, closed: 8 }]);
  await expect(call("show", { item: "constructor" })).rejects.toThrow("There is no item");
});

test.each([
  ["lost", (file) => rmSync(file)],
  ["damaged", (file) => writeFileSync(file, "not the archive".repeat(100))],
])("an archive that is %s is made again from the journal", async (_name, harm) => {
  const { close, decide, call, paths, journal } = opened();
  close("1");
  const shown = await call("show", { item: "1" });
  decide(15 * day);
  expect(await call("show", { item: "1" })).toEqual(shown);
  harm(archiveOf(paths));
  close("2");
  decide(15 * day);
  expect(await call("show", { item: "1" })).toEqual(shown);
  expect(await call("log", { item: "2" })).toMatchObject([{ text: "filed: Issue 2" }, { text: "over" }]);
  expect(replay(paths.journal).state).toEqual(journal.state);
});

test("a different issue under an archived number starts clean, and the old item keeps its cost", async () => {
  const run = runWithBusyCoder();
  run.logged("coder-1", { kind: "usage", day: "2027-01-01", usage });
  const { journal, close, call } = opened(run.events);
  journal.append([{ type: "item.stopped", item: "1", reason: "enough" }]);
  close("1");
  journal.append([{ type: "archived", items: ["1"], days: [] }]);
  const [{ seq }] = journal.append([{ type: "issue.seen", issue: { ...issue("1", true), title: "Something else" } }]);
  expect(await call("show", { item: "1" })).toMatchObject({ title: "Something else", costUsd: 0 });
  expect(await call("show", { item: `1-old-${seq}` })).toMatchObject({ title: "Issue 1", costUsd: 1 });
  expect((await call("spend")).byItem).toMatchObject([{ name: `1-old-${seq}`, costUsd: 1 }]);
});

test("the spend of old days leaves the state, and is still reported", async () => {
  const { journal, decide, call } = opened(runWithBusyCoder().events);
  const days = Array.from({ length: 100 }, (_, at) => new Date(at * day).toISOString().slice(0, 10));
  const facts = days.map((name) => ({ kind: "usage", day: name, usage }));
  journal.append([{ type: "worker.logged", worker: "coder-1", offset: 99, facts }]);
  const spend = await call("spend");
  decide();
  expect(Object.keys(journal.state.days)).toEqual(days.slice(-60));
  expect(await call("spend")).toEqual(spend);
});
