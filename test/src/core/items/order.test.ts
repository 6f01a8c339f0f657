import { expect, test } from "vitest";
import { checkInputs } from "../../../../src/core/inputs.ts";
import { makeRun } from "../../../support/core.ts";

test("a label counts in any letter case, as a forge may give it", async () => {
  const run = makeRun();
  const seen = (id, labels) => ({ type: "issue.seen", issue: { ...run.issue(id), labels } });
  run.record({ type: "paused" }, seen("1", ["Refactor"]), seen("2", ["Bug"]));
  expect((await run.call("next", {})).map(({ id }) => id)).toEqual(["2", "1"]);
  expect(checkInputs({ ...run, features: [] }, run.state.items[1]).excused).toBe(true);
});
