// What users stored with a released version opens, whole, in every later one.
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { clientFor } from "../../src/api/client.ts";
import { pathsIn } from "../../src/paths.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { localTracker } from "../../src/tracker/local.ts";
import { jsonLines, scratchFolder } from "../support/project.ts";
import { expectAsRecorded, fixture, matching } from "./fixtures.ts";

test.for(matching("*/journals/*.jsonl"))("the journal %s opens", async (name) => {
  const folder = scratchFolder();
  const paths = pathsIn(join(folder, "pipeline.toml"), join(folder, "state"));
  cpSync(fixture(join(dirname(name), "../profiles/init.toml")), paths.profile);
  cpSync(fixture(name), paths.journal);
  const { call } = clientFor(paths);

  const ids = new Set(jsonLines(paths.journal).flatMap(({ issue, item }) => issue?.id ?? item ?? []));
  const items = [];
  for (const item of ids) {
    const { id, title, body, step, status, landed, summary, change, verdicts, usage } = await call("show", { item });
    items.push({ id, title, body, step, status, landed, summary, change, verdicts, usage });
  }
  const { paused, queue } = await call("status", {});
  const { total, byModel } = await call("spend", {});
  expectAsRecorded(name, { items, paused, queue, total, byModel });

  // A command that writes only appends.
  await call(paused ? "resume" : "pause", {});
  expect(readFileSync(paths.journal, "utf8")).toContain(readFileSync(fixture(name), "utf8"));
  expect((await call("status", {})).paused).toBe(!paused);
});

test.for(matching("*/profiles/*.toml"))("the profile %s opens", (name) => {
  const { root: _, steps, ...profile } = loadProfile(fixture(name));
  // A preset's steps are ours to improve.
  const hasOwnSteps = readFileSync(fixture(name), "utf8").includes("[[steps]]");
  expectAsRecorded(name, hasOwnSteps ? { ...profile, steps } : profile);
});

test.for(matching("*/issues"))("the local issues in %s open", async (name) => {
  expectAsRecorded(name, await localTracker(fixture(name)).list());
});
