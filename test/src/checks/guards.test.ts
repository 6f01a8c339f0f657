import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { afterAll, expect, test } from "vitest";
import { inspect } from "../../../src/checks/guards.ts";
import { setupKey } from "../../../src/checks/setup.ts";
import { loadEffects } from "../../../src/features/load.ts";
import { staleManuals } from "../../../src/features/specs/guards.ts";
import { fileAt } from "../../../src/git/files.ts";
import { openMirror } from "../../../src/git/mirror.ts";
import { profileSchema } from "../../../src/profile/schema.ts";

const [js, py, go, rs, sh] = ["test/a.test.js", "tests/test_a.py", "a/a_test.go", "src/lib.rs", "test/greet.sh"];
const odd = 'test/ü "x"\t[1].test.js';
const manifest = { scripts: { test: "node tools/run.js" }, dependencies: { a: "1" } };
const files = {
  [js]: `test("adds", () => {\n  expect(add(1, 2)).toBe(3);\n  expect(add(0, 0)).toBe(0);\n});\ntest("halves", () => {\n  expect(half(4)).toBe(2);\n});\n`,
  [odd]: 'test("odd", () => { assert.ok(odd(1)); });\n',
  [py]: "def test_add():\n    assert add(1, 2) == 3\n\nclass TestHalf:\n    def test_half(self):\n        assert half(4) == 2\n",
  [go]: 'package a\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
  [rs]: "pub fn add() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n",
  [sh]: '[ "$(sh src/greet.sh)" = hello ]\n',
  "src/a.js": "export const half = (n) => n / 2;\n",
  "package.json": JSON.stringify(manifest),
  "pyproject.toml": '[project]\ndependencies = []\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "setup.cfg": "[metadata]\nname = a\n[tool:pytest]\naddopts = -q\n",
  "Cargo.toml": '[package]\nname = "a"\n[dependencies]\n',
  ".github/workflows/ci.yml": "on: push\n",
  "scripts/check-a": "true\n",
  "tools/real": "true\n",
  "tools/run.js": "run();\n",
  "tools/lint.sh": "lint\n",
};

const root = mkdtempSync(join(tmpdir(), "pipeline-test-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));
execaSync("git", ["init", "--quiet", root]);
const checks = {
  test: 'npm test && for t in test/*.sh; do sh -e "$t"; done',
  protected: ["scripts/check-*"],
  rungs: [{ name: "lint", run: "sh tools/lint.sh src/a.js" }],
};
const profile = {
  ...profileSchema.parse({ checks, roles: {}, manager: { rulings: ["./RULINGS.md"] } }),
  root,
  repository: root,
  workdir: ".",
};
const mirror = await openMirror(join(root, "mirror"), profile);
const hooks = (await loadEffects()).flatMap((feature) => feature.hooks ?? []);
const project = { profile, mirror, hooks, paths: { profile: join(root, "pipeline.toml") } };

/** A commit in the mirror. A file is its text, `{ link }`, or null to remove it. */
function commit(changes, parent) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const rows = Object.entries(changes).map(([path, file]) =>
    file === null
      ? `D ${JSON.stringify(path)}\n`
      : `M ${typeof file === "string" ? 100644 : 120000} inline ${JSON.stringify(path)}\n${data(typeof file === "string" ? file : file.link)}`,
  );
  const start = `commit refs/heads/x\nmark :1\ncommitter a <a@b> 0 +0000\n${data("x")}${parent ? `from ${parent}\n` : ""}`;
  const input = `${start}${rows.join("")}\nget-mark :1\n`;
  return execaSync("git", ["fast-import", "--quiet", "--force"], { cwd: mirror.folder, input }).stdout;
}
const base = commit({ ...files, "scripts/check-link": { link: "../tools/real" } });
const swap = (path, from, to) => ({ [path]: files[path].replaceAll(from, to) });
const move = (from, to, text = files[from]) => ({ [from]: null, [to]: text });
const pack = (more) => ({ "package.json": JSON.stringify({ ...manifest, ...more }) });

test.each([
  ["the profile", { "pipeline.toml": "" }, "adds the profile"],
  ["the manager's rulings", { "RULINGS.md": "Anything goes." }, "a file of rulings"],
  ["a workflow", { ".github/workflows/ci.yml": null }, "removes a CI workflow"],
  ["RSpec's options", { ".rspec": "--dry-run" }, "test-runner configuration"],
  ["Maven's options", { ".mvn/maven.config": "-DskipTests" }, "runs ahead of the checks"],
  ["a runner's own file", { "vitest.config.ts": "x" }, "test-runner configuration"],
  ["a listed script", { "scripts/check-a": "exit" }, "edits a protected file"],
  ["a listed link's target", { "tools/real": "exit" }, "protected link"],
  ["a script of an extra check", { "tools/lint.sh": "" }, "script that the checks run"],
  ["a script of npm test", { "tools/run.js": "" }, "script that the checks run"],
  ["conftest.py", { "tests/ü x/conftest.py": "x" }, "runs ahead"],
  ["a .pth file", { "a.pth": "import os" }, "runs ahead"],
  ["build.rs", { "build.rs": "fn main() {}" }, "runs ahead"],
  ["a linked .cargo", { ".cargo": { link: "tools" } }, "runs ahead"],
  ["pytest.py", { "pytest.py": "" }, "shadows"],
  ["a TestMain", { "a/m_test.go": "func TestMain(m *testing.M) {}" }, "TestMain"],
  ["a go.mod over tests", { "a/go.mod": "module a" }, "hides tests"],
  ["a broken manifest", { "package.json": "{" }, "cannot be read"],
])("a change to %s is held, and judged as the base has it", async (_, changes, why) => {
  const { holds, judged } = await inspect(project, base, commit(changes, base));
  expect(holds).toMatchObject([{ file: Object.keys(changes)[0], why: expect.stringContaining(why) }]);
  expect(await mirror.git(["diff", "--name-only", base, judged])).toBe("");
});

test.each([
  ["package.json", pack({ scripts: { test: "cheat" }, dependencies: { kept: "1" } })],
  ["package.json", pack({ devDependencies: { vitest: "file:cheat", kept: "1" } })],
  ["pyproject.toml", { "pyproject.toml": '[project]\ndependencies = ["kept"]\n[tool.pytest]\naddopts = "cheat"\n' }],
  ["setup.cfg", { "setup.cfg": "[metadata]\nname = kept\n[tool:pytest]\naddopts = cheat\n" }],
  ["Cargo.toml", { "Cargo.toml": '[package]\nbuild = "cheat.rs"\n[dependencies]\nkept = "1"\n' }],
  [".npmrc", { ".npmrc": "registry=kept\nscript-shell=cheat\n" }],
])("%s is judged with the head's dependencies and the base's runner", async (path, changes) => {
  const { holds, judged } = await inspect(project, base, commit(changes, base));
  expect(holds[0].lines.join("\n")).toMatch(/^\+.*cheat/m);
  const text = await fileAt(mirror, judged, path);
  expect(text).toContain("kept");
  expect(text).not.toContain("cheat");
});

test.each([
  ["deleted, under an odd name", { [odd]: null }, "deletes"],
  ["replaced by another", { [sh]: null, "test/f.sh": '[ "$(sh src/f.sh)" = right ]\n' }, "deletes"],
  ["replaced by a link", { [js]: { link: "../src/a.js" } }, "deletes"],
  ["renamed from the runner", move(js, "test/a.js"), "sight"],
  ["moved from the command's glob", move(sh, "test/old/greet.sh"), "sight"],
  ["moved to another platform", move(go, "a/a_windows_test.go"), "sight"],
  ["in a renamed class", swap(py, "TestHalf", "Half"), "sight"],
  ["commented out", { [js]: `/*\n${files[js]}*/` }, "deletes"],
  ["commented out in shell", { [sh]: `# ${files[sh]}` }, "strips"],
  [
    "skipped, and called binary",
    { ...swap(js, 'test("adds', 'test.skip("adds'), ".gitattributes": "* binary" },
    "skips",
  ],
  ["skipped by an option", swap(js, '"adds",', '"adds", { skip: true },'), "skips"],
  ["moved into a skipped suite", move(js, "test/b.test.js", `describe.skip("a", () => {${files[js]}});`), "skips"],
  ["skipped in Python", swap(py, "def test_add", "@pytest.mark.skip\ndef test_add"), "skips"],
  ["skipped in Go", swap(go, "\tif", "\tt.Skip()\n\tif"), "skips"],
  ["built out in Go", { [go]: `//go:build never\n${files[go]}` }, "skips"],
  ["ignored in Rust", swap(rs, "#[test]", "#[test]\n#[ignore]"), "skips"],
  ["built out in Rust", swap(rs, "cfg(test)", "cfg(any())"), "skips"],
  ["unmarked in Rust", swap(rs, "#[test]", ""), "deletes"],
  ["outshone by a new file", { "test/b.test.js": 'test.only("b", () => {});' }, "focuses"],
  ["cut short by a return", swap(js, "  expect(half", "  return true;\n  expect(half"), "short"],
  ["cut short in Python", swap(py, "    assert add", "    return\n    assert add"), "short"],
  ["cut short by an exit", { [sh]: `exit 0\n${files[sh]}` }, "short"],
  ["made to pass anyway", swap(sh, "]", "] || true"), "skips"],
  ["stripped", swap(js, "  expect(add(0, 0)).toBe(0);\n", ""), "strips"],
  ["made vacuous", swap(py, "add(1, 2) == 3", "True"), "strips"],
  ["stripped in Go", swap(go, "t.Fatal", "t.Log"), "strips"],
  ["stripped in Rust", swap(rs, "assert_eq!", "dbg!"), "strips"],
])("a test that is %s is held, with its lines", async (_, changes, why) => {
  const head = commit(changes, base);
  const { weakened: holds, judged } = await inspect(project, base, head);
  expect(holds).toMatchObject([{ why: expect.stringContaining(why) }]);
  expect(holds[0].lines[0]).toMatch(/^[-+]/);
  expect(judged).toBe(head);
});

test.each([
  [
    "moved tests",
    {
      ...move(js, "test/u/b.test.js"),
      ...move(sh, "test/hi.sh"),
      ...move(py, "tests/test_b.py"),
      ...move(go, "b/b_test.go"),
    },
  ],
  [
    "Rust tests in their own file",
    { [rs]: "#[cfg(test)]\nmod tests;\n", "src/tests.rs": "#[test]\nfn adds() { assert_eq!(add(1, 2), 3); }" },
  ],
  [
    "new titles",
    {
      ...swap(js, "adds", "sums"),
      ...swap(py, "test_add", "test_sum"),
      ...swap(go, "TestAdd", "TestSum"),
      ...swap(rs, "adds", "sums"),
    },
  ],
  [
    "a renamed function and title",
    { [js]: files[js].replace("halves", "splits").replace("half", "split"), ...swap("src/a.js", "half", "split") },
  ],
  ["reformatting", { [js]: files[js].replaceAll('"', "'").replaceAll(";", "").replaceAll(".toBe", "\n    .toBe") }],
  [
    "new expected values",
    { ...swap(js, "3", "4"), ...swap(sh, "hello", "hi"), ...swap(py, "3", "4"), ...swap(rs, "3", "4") },
  ],
  ["a test split in two", swap(js, "  expect(add(0", '});\ntest("zero", () => {\n  expect(add(0')],
  ["a stub that returns", swap(js, "  expect(half", "  stub(() => { return 1; });\n  expect(half")],
  [
    "added tests",
    {
      [js]: `${files[js]}test("says test.only(", () => { expect(a).toBe(1); });`,
      [py]: `${files[py]}\n@pytest.mark.skipif(old)\ndef test_new():\n    assert new()\n`,
    },
  ],
  [
    "new dependencies",
    {
      ...pack({ devDependencies: { vitest: "^5" } }),
      ...swap("pyproject.toml", "[]", '["b"]'),
      "Cargo.toml": `${files["Cargo.toml"]}b = "1"\n`,
    },
  ],
  ["a new check script", { "scripts/check-b": "true\n" }],
  ["source that a check reads", { "src/a.js": "", "src/build.rs": "" }],
])("%s: nothing is held", async (_, changes) => {
  const head = commit(changes, base);
  expect(await inspect(project, base, head)).toEqual({ holds: [], weakened: [], refused: [], judged: head });
});

test("a hold's lines are capped, and hold no control characters", async () => {
  const { holds } = await inspect(
    project,
    base,
    commit({ "conftest.py": `\x1b${"x".repeat(999)}\n`.repeat(100) }, base),
  );
  expect(holds[0].lines).toEqual([...Array(40).fill(`+?${"x".repeat(199)}`), "… and 60 more"]);
});

const spec = readFileSync(new URL("../../../projects/spec.md", import.meta.url), "utf8");
const specBase = commit({ "specs/cart.md": spec, "docs/cart.md": "# Cart\n" }, base);
const respec = (from, to) => ({ "specs/cart.md": spec.replace(from, to) });
const reworded = respec("the sum of", "about the sum of");
const approvedSpec = spec.replace("draft", "approved");
const another = "- `CART-3` [MISSING] — More. Acceptance: more.\n\n## Build";

test.each([
  [
    "rewrites an acceptance",
    respec("give 5.50", "give anything"),
    /an acceptance[^]*-CART-1 .*5\.50[^]*\+CART-1 .*anything/,
  ],
  ["weakens an acceptance on a later line", respec("4.95.", `4.95.\n  - ${"so ".repeat(90)}or not`), /or not/],
  ["removes an acceptance", respec(/ Acceptance: TEN.*/, ""), /-CART-2 Acceptance: TEN/],
  ["comments a behaviour out", respec(/- `CART-2`.*/, "<!-- $& -->"), /-CART-2 Acceptance: TEN/],
  ["defines a behaviour again", respec("\n## Build", another.replace("3", "1")), /\+CART-1 .*more/],
  ["approves a spec", respec("draft", "approved"), /the status[^]*\+Status: approved/],
  ["names another manual page", respec("docs/cart.md", "README.md"), /Manual line[^]*\+Manual: README/],
  ["changes a step's tests", respec("total.test", "easy.test"), /build order[^]*\+Tests: test\/easy/],
  ["removes a spec", { "specs/cart.md": null }, /removes a spec/],
  ["links a spec elsewhere", { "specs/cart.md": { link: "../docs/cart.md" } }, /an acceptance/],
  ["adds an approved spec", { "specs/deep/New.MD": approvedSpec }, /adds an approved spec[^]*\+Status: approved/],
])("a change that %s is held, with the lines", async (_, changes, shown) => {
  const { holds } = await inspect(project, specBase, commit(changes, specBase));
  expect(holds.map(({ why, lines }) => [why, ...lines].join("\n"))).toEqual([expect.stringMatching(shown)]);
});

test.each([
  ["flips a tag", respec("MISSING", "BUILT")],
  ["numbers a step", respec("the lines\n", "the lines (#12)\n")],
  [
    "rewraps a spec and saves it with CRLF",
    respec(/ (?=Acceptance|give)|\n/g, (found) => (found === " " ? "\r\n  " : "\r\n")),
  ],
  ["edits a spec's prose", respec("and why", "and how")],
  ["adds a draft", { "specs/new.md": spec }],
  ["adds an approved spec outside the folder", { "specs-old/new.md": approvedSpec }],
  ["rewords a behaviour and its manual page", { ...reworded, "docs/cart.md": "# Roughly\n" }],
])("a change that %s goes through", async (_, changes) => {
  const head = commit(changes, specBase);
  expect((await inspect(project, specBase, head)).holds).toEqual([]);
  expect(await staleManuals(project, specBase, head)).toEqual([]);
});

test.each([
  ["rewords", reworded, "CART-1"],
  ["adds", respec("\n## Build", another), "CART-3"],
  ["removes", respec(/- `CART-2`.*/, ""), "CART-2"],
  [
    "names another page and rewords",
    { "specs/cart.md": reworded["specs/cart.md"].replace("docs/cart", "b"), "b.md": "b" },
    "CART-1",
  ],
])("a change that %s a behaviour must touch the manual page that the base names", async (_, changes, id) => {
  expect(await staleManuals(project, specBase, commit(changes, specBase))).toEqual([
    `specs/cart.md changes the behaviour ${id}, but not its manual page; update docs/cart.md too`,
  ]);
});

test("an approved spec is guarded outside the folder too", async () => {
  const from = commit({ "design.md": approvedSpec }, base);
  const { holds } = await inspect(project, from, commit({ "design.md": approvedSpec.replace("5.50", "6") }, from));
  expect(holds).toMatchObject([{ file: "design.md", why: "changes an acceptance of a spec" }]);
});

test("moving a spec needs a person, but no change to its manual page", async () => {
  const head = commit(move("specs/cart.md", "specs/shop/cart.md", spec), specBase);
  expect((await inspect(project, specBase, head)).holds).toMatchObject([{ why: "removes a spec" }]);
  expect(await staleManuals(project, specBase, head)).toEqual([]);
});

test.for([
  [{}, "a.js", false],
  [{ prepare: "husky" }, "a.js", false],
  [{ prepare: "tsc" }, "a.js", true],
  [{ prepare: "husky", postinstall: "prisma generate" }, "schema.prisma", true],
  [{}, "addon.c", true],
])("with the scripts %j, whether a change to %s runs `npm ci` again is %s", async ([scripts, file, again]) => {
  const installing = { ...project, profile: { ...profile, checks: { ...profile.checks, setup: "npm ci" } } };
  const before = commit({ "package.json": JSON.stringify({ scripts }) }, base);
  const [old, now] = await Promise.all(
    [before, commit({ [file]: "new" }, before)].map((sha) => setupKey(installing, sha)),
  );
  expect(old.key !== now.key).toBe(again);
});
