import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/paths.ts";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature, sampleFiles } from "../support/scripts.ts";

const edits = [
  "s/`CART-1` .MISSING./`CART-1` [BUILT]/",
  "s/gives 4.95/gives something/",
  "s/takes its discount off/may change/",
];

test("a flipped tag lands, a rewritten acceptance waits for a person, and a behaviour needs its manual page", {
  tags: "slow",
}, async () => {
  const spec = readFileSync(packageFile("projects/spec.md"), "utf8");
  const project = await makeProject({
    files: { ...sampleFiles, "design/cart.md": spec, "docs/cart.md": "# Cart\n" },
    profile: { specs: { dir: "./design/" }, run: { retries: 0 } },
    script: coding(({ item, step }) => ({
      calls:
        step === 0
          ? [feature(item), bash(`sed -i.bak '${edits[item - 1]}' design/cart.md; rm design/*.bak`)]
          : [done()],
    })),
  });
  for (const id of [1, 2, 3]) project.file(id);
  await project.drain();

  const { queue } = await project.status();
  expect(project.landed()).toHaveLength(1);
  expect(queue.find(({ item }) => item === "2")).toMatchObject({
    kind: "approval",
    text: expect.stringMatching(/design\/cart.md: changes an acceptance[^]*\+CART-2 .*gives something/),
  });
  expect(queue.find(({ item }) => item === "3")).toMatchObject({
    kind: "stop",
    text: expect.stringMatching(/"ready" is red[^]*CART-2, but not its manual page; update docs\/cart.md/),
  });
});
