import { join } from "node:path";
import { expect, test } from "vitest";
import { Outage } from "../../../src/errors.ts";
import { gitIn } from "../../../src/git/git.ts";
import { scratchFolder } from "../../support/project.ts";

test("a remote that cannot be reached is an outage, and a missing one is none, whatever its name", async () => {
  const folder = scratchFolder();
  const errorOf = (url) =>
    gitIn(folder)
      .listRemote(["--", url], { env: { no_proxy: "*" } })
      .catch((error) => error);
  expect(await errorOf("http://127.0.0.1:1/shop.git")).toBeInstanceOf(Outage);
  const missing = await errorOf(join(folder, "p-timeout.git"));
  expect([missing.message, missing instanceof Outage]).toEqual([expect.stringMatching(/^git ls-remote: /), false]);
});
