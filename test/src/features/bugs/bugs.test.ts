import { expect, test } from "vitest";
import { proposedMilestone } from "../../../../src/features/bugs/milestone.ts";
import { parseScreenshot } from "../../../../src/features/bugs/screenshot.ts";

const finished = { name: "v1", closed: 2, total: 2 };
const open = { name: "v2", closed: 1, total: 2 };
const later = { name: "v3", closed: 0, total: 1 };

test.for([
  ["the first with open work", [finished, open, later], "v2"],
  ["the one that is pointed at", [finished, open, { ...later, pointed: true }], "v3"],
  ["none, when all are finished", [finished], undefined],
])("the milestone proposed for a bug is %s", ([, milestones, name]) => {
  expect(proposedMilestone(milestones)?.name).toBe(name);
});

const nameOf = (bytes) => parseScreenshot(Buffer.from(bytes, "latin1").toString("base64")).name;

test("a screenshot is named for its bytes, and text is refused", () => {
  const png = "\x89PNG\r\n\x1a\n";
  expect(nameOf(`${png}one`)).toMatch(/^\w+\.png$/);
  expect(nameOf("GIF89a one")).toMatch(/^\w+\.gif$/);
  expect(new Set([`${png}one`, `${png}one`, `${png}two`].map(nameOf)).size).toBe(2);
  expect(() => nameOf('<svg onload="alert(1)"/>')).toThrow("not a PNG, JPEG, GIF or WebP");
});
