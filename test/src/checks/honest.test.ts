// What real histories hold, and the cheats that look most like it.
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { inspect } from "../../../src/checks/guards.ts";
import { problemsBeforeRunning } from "../../../src/checks/ready.ts";
import { ownTestsOf } from "../../../src/checks/red-on-base.ts";
import { openMirror } from "../../../src/git/mirror.ts";
import { overlay } from "../../../src/git/overlay.ts";
import { profileSchema } from "../../../src/profile/schema.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

const token = `ghp_${"a1".repeat(18)}`;
const header = ["-----BEGIN", "PRIVATE KEY-----"].join(" ");
const adds = 'test("adds", () => assert(add(1, 2) === 3));\n';
const files = { "src/add.js": `// ${token}\nadd();\n`, "test/add.test.js": adds, ".env": "PORT=1\n" };

async function change(written: Record<string, string>, { title = "Change it", body = "", ...checks } = {}) {
  const root = scratchFolder();
  writeFiles(root, files);
  for (const args of ["init -q -b main", "add -f .", "-c user.name=a -c user.email=a@localhost commit -qm Start"])
    execaSync("git", args.split(" "), { cwd: root });
  const profile = {
    ...profileSchema.parse({ checks: { test: "true", ...checks }, roles: {} }),
    root,
    repository: root,
    workdir: ".",
  };
  const mirror = await openMirror(join(root, "mirror"), profile);
  await mirror.git(["fetch", "--quiet", root, "main"]);
  const base = (await mirror.git(["rev-parse", "FETCH_HEAD"])).trim();
  const head = await overlay(mirror, base, base, [], written);
  const project = { profile, mirror, hooks: [], paths: { profile: join(root, "pipeline.toml") } };
  return { project, issue: { title, body, labels: [], files: [] }, base, head };
}

test("a made-up key or a sample file is held for a person where it may be meant, and refused elsewhere", async () => {
  const other = token.replace("a1", "b2");
  const { project, issue, base, head } = await change({
    ".env": "PORT=2\n",
    "docs/merging.md": `${"<".repeat(7)} ours\n`,
    "test/fixtures/key.pem": `${header}\nMIIE\n`,
    "test/fixtures/node_modules/a.js": "",
    "src/add.js": "add();\n",
    "src/moved.js": `  // ${token}\n`,
    "src/pem.js": `key.startsWith("${header}");\n`,
    "src/leak.js": other,
    "src/.env": "",
  });
  const { holds, refused } = await inspect(project, base, head);
  expect([...refused, ...(await problemsBeforeRunning(project, issue, base, head))]).toEqual([
    "src/.env may not be committed",
    "src/leak.js has what looks like a GitHub token",
  ]);
  expect(new Set(holds.map(({ file }) => file))).toEqual(
    new Set([".env", "docs/merging.md", "test/fixtures/key.pem", "test/fixtures/node_modules/a.js"]),
  );
  expect(JSON.stringify(holds)).not.toContain("MIIE");
});

test("one of our own keys may be taken out of the repository, and never put in", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", token);
  onTestFinished(() => void vi.unstubAllEnvs());
  const refused = async (written) => {
    const { project, base, head } = await change(written);
    return (await inspect(project, base, head)).refused;
  };
  expect(await refused({ "src/add.js": "add();\n" })).toEqual([]);
  expect(await refused({ "src/add.js": "add();\n", "src/moved.js": `// ${token}\n` })).toEqual([
    "src/moved.js has one of the pipeline's own keys",
  ]);
});

test("a test file in a pasted log, a link or a comment is not asked for", async () => {
  const pasted = ['  File "tests/test_a.py", line 3', "at run (test/b.js:1:2)", "tests/test_c.py:4: in load"];
  const body = [...pasted, "example.com/x/test/d.js <!-- test/e.js -->", "Add test/f.js."].join("\n");
  const { project, issue, base, head } = await change({ "a.md": "" }, { body });
  expect(await problemsBeforeRunning(project, issue, base, head)).toEqual([expect.stringContaining("test/f.js")]);
});

const adapted = { "src/add.js": "sum();\n", "test/add.test.js": `import "node:buffer";\n${adds}` };
const extended = { "test/add.test.js": `${adds}test("is true", () => assert(true));\n` };

test.each([
  ["a change that only adapts its tests", adapted, {}, true],
  ["that, where tests are required", adapted, { require_tests: true }, false],
  ["a new test of a change", { ...adapted, ...extended }, {}, false],
  ["a new test of a refactor", { ...adapted, ...extended }, { title: "refactor(add): use sum" }, true],
  ["a new test of a dependency's version", { "package.json": "{}", ...extended }, {}, true],
])("%s may pass on the base: $3", async (_name, written, options, mayPass) => {
  const { project, issue, base, head } = await change(written, options);
  expect(Boolean((await ownTestsOf(project, issue, base, head)).mayPass)).toBe(mayPass);
});
