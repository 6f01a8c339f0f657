import { expect, test } from "vitest";
import { actionTypes } from "../../../src/views/actions.ts";
import { actionsOn, answersTo } from "../../../src/views/offers.ts";
import { stateOf } from "../../../src/views/sections/items.ts";
import { makeRun } from "../../support/core.ts";

const approval = { type: "approval", item: "1", text: "Yes?", choices: [], grants: "it" };
const atLand = { type: "item.moved", item: "1", step: "land" };
const situations = {
  queued: [],
  "at work": [{ type: "item.moved", item: "1", step: "code" }],
  stopped: [atLand, { type: "item.stopped", item: "1", reason: "it is red" }],
  closed: [atLand, { type: "item.closed", item: "1", reason: "abandoned" }],
  "flagged at work": [
    { type: "item.moved", item: "1", step: "code" },
    { type: "item.flagged", item: "1", reason: "stuck?" },
  ],
  "flagged at landing": [atLand, { type: "item.flagged", item: "1", reason: "stuck?" }],
  "a merge": [{ type: "merge.filed", item: "merge-1", title: "Merge", step: "land" }],
};

/** A run in which only what the test records happens. */
function after(events) {
  const run = makeRun({ planner: () => ({ events: [], waits: new Map() }) });
  run.append([{ type: "issue.seen", issue: run.issue("1") }, ...events]);
  return run;
}

test.for(Object.keys(situations))("retry and send back are offered just when their commands work: %s", async (name) => {
  for (const [action, more] of [["retry"], ["send-back", { note: "Again." }]]) {
    const run = after(situations[name]);
    const status = run.status();
    const offer = actionsOn({ item: status.items.at(-1) }, { status, actionTypes }).find(
      (one) => one.action === action,
    );
    const works = await run.call(action, { ...offer.input, ...more }).then(Boolean, () => false);
    expect(!offer.disabled, action).toBe(works);
  }
});

test.for([
  ["land", "ready to land"],
  ["approval", "asking"],
])("an item at the last step with an entry of kind %s is %s", ([kind, text]) => {
  const { items } = after([atLand, { type: "entry.opened", entry: { ...approval, kind } }]).status();
  expect(stateOf(items[0]).text).toBe(text);
});

test("a stop's option to revert asks first", () => {
  const choices = [
    { label: "revert", action: "approve" },
    { label: "fix", action: "reply" },
  ];
  const [revert, fix] = answersTo({ id: "q1", item: null, kind: "stop", text: "CI is red.", choices }, {});
  expect([revert.dialog?.confirm, fix.dialog]).toEqual(["Yes", undefined]);
});
