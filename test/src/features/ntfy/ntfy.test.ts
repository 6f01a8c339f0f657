import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { readTap, tapFor } from "../../../../src/features/ntfy/buttons.ts";
import { effects } from "../../../../src/features/ntfy/effects.ts";
import { subscribe } from "../../../../src/features/ntfy/topic.ts";
import { makeRun } from "../../../support/core.ts";
import { lacksNtfy, makeNtfy } from "../../../support/ntfy.ts";
import { profileOf } from "../../../support/profile.ts";
import { scratchFolder } from "../../../support/project.ts";

function stoppedRun(notify) {
  const run = makeRun({ settings: { notify } });
  run.append([
    { type: "issue.seen", issue: run.issue("1") },
    { type: "item.moved", item: "1", step: "code" },
  ]);
  const commit = (head) => {
    const change = { head, patch: head, files: [], added: 0, removed: 0 };
    run.append([{ type: "effect.started", effect: { kind: "collect", item: "1" } }]);
    run.finish("collect", { tree: { base: "base", work: head, change } });
  };
  run.append([{ type: "item.stopped", item: "1", reason: "it is red" }]);
  commit("first");
  return { run, commit, paths: { state: scratchFolder() } };
}

test("a button is good for one entry, option and commit, and a new commit brings new buttons", async () => {
  const { run, commit, paths } = stoppedRun({ ntfy: "http://127.0.0.1/shop" });
  run.finish("ntfy");
  expect(run.open("ntfy")).toBeUndefined();
  const tap = tapFor(paths, run.state.queue.q1, "first", 1);
  expect(readTap(paths, run.state, tap)).toMatchObject({ option: 1 });
  for (const text of [tap.replace(" 1 ", " 2 "), tap.slice(0, -1), "", "hello"])
    expect(readTap(paths, run.state, text)).toBeUndefined();
  expect(readTap({ state: scratchFolder() }, run.state, tap), "another project's").toBeUndefined();

  commit("second");
  expect(readTap(paths, run.state, tap)).toBeUndefined();
  expect(run.open("ntfy")).toMatchObject({ entry: "q1", commit: "second" });
  const next = tapFor(paths, run.state.queue.q1, "second", 1);
  await run.call("answer", { question: "q1", text: "1" });
  expect(readTap(paths, run.state, next)).toBeUndefined();
});

test("a server that is down is tried again, and does not keep the pipeline from being idle", () => {
  const { run } = stoppedRun({ ntfy: "http://127.0.0.1/shop" });
  expect(run.fail("ntfy", "down", { passing: true })).toMatchObject({ backingOff: false });
  expect(run.open("ntfy")).toBeUndefined();
  run.wait(2000);
  expect(run.open("ntfy")).toMatchObject({ entry: "q1" });
});

test("a page in place of the topic's stream is an error, and not a connection that broke", async () => {
  const proxy = createServer((_, reply) => reply.setHeader("content-type", "text/html").end("<p>Sign in</p>"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const topic = { server: `http://127.0.0.1:${proxy.address().port}`, name: "shop", headers: {} };
  await expect(subscribe(topic, "all")).rejects.toThrow("a page that is not ntfy's");
});

test.for(["shop", "http://127.0.0.1", "http://127.0.0.1/a topic"])("the profile refuses %s", (ntfy) => {
  expect(() => profileOf({ notify: { ntfy } })).toThrow("<server>/<topic>");
});

test.skipIf(lacksNtfy)("an open topic gets a warning, and never the access token", async () => {
  const ntfy = await makeNtfy();
  await ntfy.start();
  const prove = (notify) => effects.proofs(profileOf({ notify })).ntfy();
  const notify = { ntfy: `${ntfy.url}/open`, ntfy_token_file: ntfy.tokenFile };
  expect(await prove(notify)).toContain("Warning: the topic is open");
  await expect(prove({ ntfy: `${ntfy.url}/closed` })).rejects.toThrow(/403.*ntfy_token_file/);
  await expect(prove({ ...notify, ntfy_token_file: `${ntfy.tokenFile}.lost` })).rejects.toThrow("is missing");

  const { run, paths } = stoppedRun(notify);
  await effects.table.ntfy.run({ project: { paths, profile: run.profile }, state: run.state }, run.open("ntfy"));
  const notices = await ntfy.notices("open");
  expect(notices).toMatchObject([{ actions: [{ label: "retry" }, { label: "abandon" }] }]);
  expect(JSON.stringify(notices)).not.toContain(ntfy.token);
});
