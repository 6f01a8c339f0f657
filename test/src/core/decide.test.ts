import { expect, test } from "vitest";
import { planner } from "../../../src/core/plan.ts";
import { featureRules } from "../../../src/rules.ts";
import { makeRun } from "../../support/core.ts";

const runWith = (rule) => makeRun({ planner: planner([...featureRules, { first: [rule] }]) });
const fault = (type) => `it kept deciding "${type}" without getting anywhere, which is a fault of pipeline`;

test("a rule that goes round in a circle on an item stops that item, and the others go on", () => {
  const run = runWith(function pickAgain({ state }) {
    return state.items[1]?.status === "queued" ? [{ type: "item.picked", item: "1" }] : [];
  });
  run.file("1");
  run.file("2");
  const reason = `the rule pickAgain went round in a circle: ${fault("item.picked")}`;
  expect(run.events.filter(({ type }) => type === "item.picked")).toHaveLength(20);
  expect(run.status()).toMatchObject({
    items: [{ status: "stopped", reason }, { status: "running" }],
    queue: [{ item: "1", kind: "stop" }],
    problems: [],
  });
});

test.for([
  ["makes one decision again and again", () => ({ type: "clean.asked" }), 20],
  ["never makes the same decision twice", ({ seq }) => ({ type: "milestone.pointed", milestone: `m${seq}` }), 1010],
])("a rule of no item that %s is shown in status, and left out for ten minutes", ([, decision, most]) => {
  let isBroken = true;
  const run = runWith(function spin({ state }) {
    return isBroken ? [decision(state)] : [];
  });
  run.file("1");
  const error = fault(decision(run.state).type);
  expect(run.events.filter(({ type }) => type === decision(run.state).type)).toHaveLength(most);
  expect(run.status().problems).toMatchObject([{ task: "the rule spin", error }]);
  expect(run.log()).toContain(`the rule spin failed: ${error}`);
  expect(run.state.items[1].status, "the other rules go on").toBe("running");

  isBroken = false;
  run.wait(599_999);
  expect(run.status().problems).toHaveLength(1);
  run.wait(1);
  expect(run.status().problems).toEqual([]);
});

test("a rule that goes on after its item is stopped is left out", () => {
  const run = runWith(function pickAlways({ state }) {
    return state.items[1] ? [{ type: "item.picked", item: "1" }] : [];
  });
  run.file("1");
  expect(run.status()).toMatchObject({ items: [{ status: "stopped" }], problems: [{ task: "the rule pickAlways" }] });
});

test("a long run of sound decisions is not taken for a circle", () => {
  const run = makeRun();
  const issues = Array.from({ length: 60 }, (_, index) => run.issue(`${index + 1}`));
  run.append(issues.map((issue) => ({ type: "issue.seen", issue })));
  run.record(...issues.map((issue) => ({ type: "issue.seen", issue: { ...issue, open: false } })));
  expect(Object.values(run.state.items).map(({ status }) => status)).toEqual(issues.map(() => "closed"));
  expect(run.state.problems).toEqual({});
});
