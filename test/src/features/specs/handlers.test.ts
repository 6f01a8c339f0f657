import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approved } from "../../../../src/features/specs/format/edit.ts";
import { packageFile } from "../../../../src/paths.ts";
import { writeFiles } from "../../../support/project.ts";
import { makeServedProject, soon } from "../../../support/tui.tsx";

test("of two specs that are filed at once, each reports its own result", async () => {
  const project = await makeServedProject([]);
  const text = approved(readFileSync(packageFile("projects/spec.md"), "utf8"));
  const paths = ["specs/cart.md", "specs/tax.md"];
  const outcomes = [];
  for (const path of paths) {
    writeFiles(project.root, { [path]: text });
    const filing = project.call("file-spec", { file: join(project.root, path) });
    outcomes.push(filing.then(({ outcome }) => outcome, String));
    await soon(() => project.events("spec.submitted")).toHaveLength(outcomes.length);
  }
  const [first, second] = paths.map((path) => ({ kind: "spec", path, text, purpose: "file" }));
  const [{ seq }] = project.append({ type: "effect.started", effect: first });
  project.append({ type: "effect.failed", effect: `e${seq}`, error: "no room", passing: false, retryAt: null });
  project.effect(second, { branch: null, filed: { issues: { 1.1: "1", 1.2: "2" }, amended: {}, orphans: [] } });
  expect(await Promise.all(outcomes)).toEqual([expect.stringContaining("no room"), expect.stringMatching(/^Filed/)]);
});
