// A small project for each test runner. Each has a test that passes, one that fails and one that is skipped, and a
// second file whose test needs what the project's own command passes to the runner.

const sums = (file, prefix = "sum > ") =>
  ["adds passed", "fails failed", "later skipped"].map((result) => `${file}: ${prefix}${result}`);

const suite = `describe("sum", () => {
  it("adds", () => {});
  it("fails", () => { throw new Error("wrong sum"); });
  it.skip("later", () => {});
});`;
/** It starts a runner of its own, which must not count. */
const nested = `if (process.env.SHOP !== "on") throw new Error("no SHOP");
  require("node:child_process").execSync("node --test inner.cjs", { env: { ...process.env, NODE_TEST_CONTEXT: undefined } });`;

function javascript(runner, script, { header = "", broken = true, files = {} } = {}) {
  return {
    runner,
    command: "npm test",
    files: {
      "package.json": JSON.stringify({ scripts: { test: `SHOP=on ${script}` } }),
      "inner.cjs": 'require("node:test")("inner", () => {});',
      "env.js": "",
      "spec/a.test.js": `${header}${suite}`,
      "spec/b.test.js": `${header}it("alone", () => { ${nested} });`,
      ...(broken && { "spec/c.test.js": 'throw new Error("cannot load");' }),
      ...files,
    },
    expected: [...sums("spec/a.test.js"), "spec/b.test.js: alone passed"],
    broken: broken && "cannot load",
    alone: "spec/b.test.js",
  };
}

const goFile = (name, body) => `package ${name}\nimport "testing"\n${body}\n`;

export const rows = [
  javascript("node:test", "node --require ./env.js --test --test-reporter=spec spec/*.js", {
    header: 'const { describe, it } = require("node:test");',
  }),
  javascript("vitest", "vitest run --globals --no-cache spec"),
  javascript("jest", "NODE_OPTIONS=--no-warnings jest -i spec"),
  javascript("mocha", "mocha --require env --reporter dot --timeout 60000 --check-leaks spec/", { broken: false }),
  javascript("tape", "tape 'spec/*.js'", {
    broken: false,
    files: {
      "spec/a.test.js": `require("tape")("sum", (t) => {
        t.test("adds", async (t) => t.ok(true));
        t.test("fails", async (t) => t.equal(1, 2, "wrong sum"));
        t.test("later", { skip: true }, () => {});
        t.end();
      });`,
      "spec/b.test.js": `require("tape")("alone", async () => { ${nested} });`,
    },
  }),
  {
    runner: "pytest",
    needs: "pytest",
    command: "make test",
    files: {
      Makefile: "test:\n\t@PYTHONPATH=lib pytest -q --continue-on-collection-errors spec\n",
      "lib/shop.py": "",
      "inner.py": "def test_inner(): pass\n",
      "spec/test_a.py": `import pytest
class TestSum:
    def test_adds(self): pass
    def test_fails(self): assert 1 == 2, "wrong sum"
    @pytest.mark.xfail
    def test_later(self): assert False
`,
      "spec/test_b.py": "import pytest, shop\ndef test_alone(): assert pytest.main(['inner.py']) == 0\n",
      "spec/test_c.py": "import no_such_module\n",
    },
    expected: [...sums("spec/test_a.py", "TestSum > test_"), "spec/test_b.py: test_alone passed"],
    broken: "no_such_module",
    alone: "spec/test_b.py",
  },
  {
    runner: "go",
    needs: "go",
    // Go compiles its standard library first.
    tags: ["slow"],
    command: "sh check.sh",
    files: {
      "check.sh": "go test -vet off -tags extra ./...\n",
      "go.mod": "module shop\ngo 1.19\n",
      "a/a_test.go": goFile(
        "a",
        `func TestSum(t *testing.T) {
          t.Run("adds", func(t *testing.T) {})
          t.Run("fails", func(t *testing.T) { t.Error("wrong sum") })
          t.Run("later", func(t *testing.T) { t.Skip() })
        }`,
      ),
      "b/b_test.go": `//go:build extra\n\n${goFile("b", "func TestAlone(t *testing.T) {}")}`,
      "c/c_test.go": goFile("c", "func TestBroken(t *testing.T) { missing() }"),
    },
    expected: [...sums("a/a_test.go", "shop/a > TestSum > "), "b/b_test.go: shop/b > TestAlone passed"],
    broken: "shop/c",
    alone: "b/b_test.go",
  },
  {
    runner: "cargo",
    needs: "cargo",
    command: "cargo test -q --features extra",
    files: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n[features]\nextra = []\n',
      "src/lib.rs": "mod sum;\n",
      "src/sum.rs":
        '#[test] fn adds() {}\n#[test] fn fails() { panic!("wrong sum") }\n#[test] #[ignore] fn later() {}\n',
      "tests/b.rs": '#[cfg(feature = "extra")] #[test] fn alone() {}\n',
    },
    expected: [...sums("src/sum.rs"), "tests/b.rs: alone passed"],
    alone: "tests/b.rs",
  },
];
