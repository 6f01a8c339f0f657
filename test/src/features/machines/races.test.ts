import { expect, test } from "vitest";
import { lostRace } from "../../../../src/core/steps/land.ts";
import { featureRules } from "../../../../src/rules.ts";
import { checkTrain, passReview, runUnderReview } from "../../../support/core.ts";

const hour = 3_600_000;

/** A run in which #1 is on the train, and another supervisor has a claim on #2. */
function besideRival(state) {
  const run = runUnderReview({}, ["a.js"]);
  passReview(run);
  run.finish("collect", { tree: run.state.items[1].tree });
  run.file("2");
  const claim = { holder: "rival", state, expires: run.now + hour, leftOpen: false, ours: false };
  run.record({ type: "claim.seen", item: "2", claim });
  return run;
}

function loseRaces(run, times) {
  for (let time = 0; time < times; time++) {
    checkTrain(run, `base-${run.state.seq}`, `tip-${run.state.seq}`);
    run.finish("push-chain", { pushed: false });
  }
}

test("a train outlasts any number of lost pushes while another supervisor is at work, and six without one", () => {
  const run = besideRival("held");
  loseRaces(run, 20);
  run.record({ type: "issue.seen", issue: { ...run.issue("2"), open: false } });
  loseRaces(run, 5);
  expect(run.state.items[1].status).toBe("running");
  loseRaces(run, 1);
  expect(run.state.items[1]).toMatchObject({ status: "stopped", reason: "land: the base moved during each of 6 runs" });
});

test.for([
  ["a live claim", "held", 0, "item.moved"],
  ["an expired claim", "held", hour, "item.stopped"],
  ["a released claim", "released", 0, "item.stopped"],
])("a pull request with no tries left loses a race beside %s", ([, claimed, later, type]) => {
  const { state, profile, now } = besideRival(claimed);
  const world = { state, profile, features: featureRules, now: now + later, open: Object.values(state.items) };
  const item = { ...state.items[1], retries: { races: 5 } };
  expect(lostRace({ world, item, step: { name: "land" } }, "before the merge")).toMatchObject([{ type }]);
});
