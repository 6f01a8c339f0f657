import { expect, test } from "vitest";
import { specChangesAt } from "../../../../src/features/specs/watch.ts";
import { limits } from "../../../../src/limits.ts";
import { maintained } from "../../../support/repository.ts";

test("a filed spec that outgrows the limit gets a problem, and is not taken for deleted", async () => {
  const { project, tip } = await maintained(`mkdir specs; yes | head -c ${limits.spec + 1} > specs/cart.md`);
  const known = { outline: { title: "Cart", problems: [] }, onBase: { blob: "smaller" }, filed: {} };
  const [event, ...more] = await specChangesAt(project, { specs: { "specs/cart.md": known } }, tip);
  expect(event.outline).toEqual({ title: "Cart", problems: [expect.stringContaining("larger than the limit")] });
  expect([event.follows, more]).toEqual([undefined, []]);
});
