import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileAt } from "../../../src/git/files.ts";
import { gitIn, line } from "../../../src/git/git.ts";
import { scratchFolder } from "../../support/project.ts";

test("a file that a commit lacks is undefined, but a failure of git is an error", async () => {
  const folder = scratchFolder();
  const git = gitIn(folder);
  const make = (args, input) => line(git(args, { input }));
  await git(["init", "--quiet", "--bare"]);
  const blob = await make(["hash-object", "-w", "--stdin"], "text\n");
  const inner = await make(["mktree"], `100644 blob ${blob}\ta.md\n`);
  const tree = await make(["mktree"], `040000 tree ${inner}\tdocs\n160000 commit ${"1".repeat(blob.length)}\tmodule\n`);

  expect(await fileAt({ git }, tree, "docs/a.md")).toBe("text\n");
  for (const path of ["b.md", "docs", "module", "HEAD", "../a.md", "/a.md"])
    expect(await fileAt({ git }, tree, path)).toBeUndefined();
  rmSync(join(folder, "HEAD"));
  await expect(fileAt({ git }, tree, "docs/a.md")).rejects.toThrow("not a git repository");
});
