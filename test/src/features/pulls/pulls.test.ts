import { expect, onTestFinished, test } from "vitest";
import { refreshPulls } from "../../../../src/features/pulls/watch.ts";
import { apply, emptyState } from "../../../../src/rules.ts";
import { profileFor } from "../../../support/github/profile.ts";
import { serveGitHub } from "../../../support/github/server.ts";
import { profileOf } from "../../../support/profile.ts";

test("polling 50 unchanged pull requests costs no counted request and no event", async () => {
  const github = await serveGitHub();
  onTestFinished(github.close);
  const sha = "a".repeat(40);
  // Every branch stays at one commit, so no repository is needed.
  github.git = () => sha;
  const context = {
    project: { profile: { ...profileFor(github), run: profileOf({}).run, steps: [{ name: "land", kind: "land" }] } },
    state: emptyState(),
    append(events) {
      for (const event of events)
        context.state = apply(context.state, [{ ...event, seq: context.state.seq + 1, at: new Date().toISOString() }]);
    },
  };
  for (let count = 0; count < 50; count++) {
    const { number } = github.addPull();
    const item = String(number);
    context.append([
      { type: "issue.seen", issue: { id: item, open: true, body: "", after: [], files: [] } },
      { type: "item.moved", item, step: "land" },
      { type: "pull.seen", item, pull: { number } },
      { type: "effect.started", effect: { kind: "publish", item, sha } },
    ]);
    context.append([
      { type: "effect.done", effect: `e${context.state.seq}`, kind: "publish", result: { foreign: null } },
    ]);
  }
  github.addCheckRun(sha, { status: "queued" });
  // The second look is the first to learn whether each can be merged.
  await refreshPulls(context);
  await refreshPulls(context);
  expect(Object.values(context.state.items).map(({ pull }) => pull.ci.state)).toEqual(Array(50).fill("pending"));

  const [seq, counted, sent] = [context.state.seq, github.counted(), github.requests.length];
  await refreshPulls(context);
  // Five for each, and four to learn which checks their base expects.
  expect(github.requests.length - sent).toBe(254);
  expect([context.state.seq, github.counted()]).toEqual([seq, counted]);
});
