import { expect, test } from "vitest";
import { filesAt } from "../../../src/git/files.ts";
import { overlay } from "../../../src/git/overlay.ts";
import { maintained } from "../../support/repository.ts";

test("a program that is given a new text can still be run", async () => {
  const { project, tip } = await maintained("echo one > run.sh; chmod +x run.sh");
  const files = await filesAt(
    project.mirror,
    await overlay(project.mirror, tip, tip, [], { "run.sh": "two", "new.md": "" }),
  );
  expect([files.get("run.sh").mode, files.get("new.md").mode]).toEqual(["100755", "100644"]);
});
