import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readAttachment } from "../../../src/tracker/attachments.ts";
import { png } from "../../support/images.ts";

test("only an image that is kept with the issues is given", () => {
  const root = mkdtempSync(join(tmpdir(), "attachments-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ["issues", "screenshots"]) mkdirSync(join(root, folder));
  for (const file of ["issues/my cart.png", "screenshots/a.png"]) writeFileSync(join(root, file), png);
  writeFileSync(join(root, "issues/drawing.png"), "<svg/>");
  symlinkSync("../screenshots/a.png", join(root, "issues/link.png"));
  const read = (link, kind = "local") =>
    readAttachment({ state: root }, { root, tracker: { kind, dir: "issues" } }, link);

  const url = `data:image/png;base64,${png.toString("base64")}`;
  expect(read("./my%20cart.png")).toBe(url);
  expect(read("https://forge.example/shop/blob/pipeline-screenshots/a.png?raw=true", "github")).toBe(url);
  for (const link of ["../screenshots/a.png", "link.png", "missing.png", "", "%00", "%"])
    expect(() => read(link), link).toThrow("is not kept with the issues");
  expect(() => read("drawing.png")).toThrow("is not a PNG");
});
