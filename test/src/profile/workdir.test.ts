import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { matcher } from "../../../src/checks/matcher.ts";
import { loadProfile } from "../../../src/profile/load.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

function loadIn(folder, profile, files = []) {
  const root = scratchFolder();
  const text = stringify({ roles: { coder: ["a/b"], reviewer: ["a/b"] }, ...profile });
  const empty = Object.fromEntries([".git", ...files].map((file) => [file, ""]));
  writeFiles(root, { ...empty, [`${folder}/pipeline.toml`]: text });
  return loadProfile(join(root, folder, "pipeline.toml"));
}

test.for<[string, string[], string]>([
  ["cd apps/shop && npm test", ["apps/shop/package.json"], "."],
  ["npm test -w shop", ["package.json", "apps/shop/package.json", "apps/shop/test/a.js"], "."],
  ["sh check.sh", ["check.sh", "apps/shop/check.sh"], "."],
  ["true", [], "."],
  ["npm test", ["apps/shop/package.json"], "apps/shop"],
  ['for file in test/*.sh; do sh "$file"; done', ["apps/shop/test/a.sh"], "apps/shop"],
])("with no project.workdir, `%s` among the files %j runs in %s", ([command, files, workdir]) => {
  expect(loadIn("apps/shop", { checks: { test: command } }, files).workdir).toBe(workdir);
});

test("globs and copied files start at the working folder, whose own name is no glob", () => {
  const { checks, jail, project } = loadIn("apps/[a] (b)", {
    project: { workdir: ".", practices: ["RULES.md"] },
    checks: { test: "true", setup_inputs: ["*.lock", "../../root.lock"] },
    jail: { copy: [".env"] },
  });
  const paths = ["apps/[a] (b)/a.lock", "root.lock", "a.lock", "apps/a b/a.lock"];
  expect(paths.filter((path) => matcher(checks.setup_inputs)(path))).toEqual(paths.slice(0, 2));
  expect([jail.copy, project.practices]).toEqual([["apps/[a] (b)/.env"], ["RULES.md", "apps/[a] (b)/RULES.md"]]);
});

test("a working folder outside the repository is refused", () => {
  expect(() => loadIn("shop", { project: { workdir: "../.." }, checks: { test: "true" } })).toThrow(
    /project\.workdir: expected a folder inside/,
  );
});
