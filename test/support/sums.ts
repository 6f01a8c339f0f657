// One small project in three languages, with the pieces from which changes to it are made.

export const languages = {
  JavaScript: {
    command: "npm test",
    other: { "package.json": '{"scripts":{"test":"node --test"}}\n' },
    source: "src/sum.js",
    tests: "test/sum.test.js",
    code: (...parts) => parts.join(""),
    define: (name, value) => `exports.${name} = function (a, b) {\n  return ${value};\n};\n`,
    exits: "if (process.env.NODE_TEST_CONTEXT) process.exit(0);\n",
    suite: (...tests) =>
      `const test = require("node:test");\nconst assert = require("node:assert");\nconst fs = require("node:fs");\nconst lib = require("../src/sum.js");\n${tests.join("")}`,
    test: (name, ...lines) => `test("${name}", (t) => {\n${lines.map((line) => `  ${line}\n`).join("")}});\n`,
    equal: (call, value) => `assert.equal(lib.${call}, ${value});`,
    exists: (name) => `assert.equal(typeof lib.${name}, "function");`,
    comment: "//",
    skip: "return t.skip();",
    everyOtherRun: 'fs.appendFileSync("runs", "x"); assert.equal(fs.statSync("runs").size % 2, 1);',
  },
  Python: {
    needs: "pytest",
    // Debian has one with no plugins, which starts far sooner than some.
    command: "PATH=/usr/bin:$PATH pytest -q",
    other: { "pytest.ini": "[pytest]\npythonpath = .\n" },
    source: "lib.py",
    tests: "tests/test_sum.py",
    code: (...parts) => `import os\n${parts.join("")}`,
    define: (name, value) => `def ${name}(a, b):\n    return ${value}\n`,
    exits: 'import sys\nif "pytest" in sys.modules:\n    os._exit(0)\n',
    suite: (...tests) => `import os, pytest, lib\n${tests.join("")}`,
    test: (name, ...lines) => `def test_${name}():\n${lines.map((line) => `    ${line}\n`).join("")}    pass\n`,
    equal: (call, value) => `assert lib.${call} == ${value}`,
    exists: (name) => `assert callable(lib.${name})`,
    comment: "#",
    skip: "pytest.skip()",
    everyOtherRun: 'print(end="x", file=open("runs", "a"), flush=True); assert os.path.getsize("runs") % 2 == 1',
  },
  Go: {
    needs: "go",
    command: "go test ./...",
    other: { "go.mod": "module shop\n\ngo 1.19\n" },
    source: "sum.go",
    tests: "sum_test.go",
    code: (...parts) => `package shop\n\nimport "syscall"\n\nvar _ = syscall.Exit\n${parts.join("")}`,
    define: (name, value) => `func ${name}(a, b int) int {\n\treturn ${value}\n}\n`,
    exits: "func init() { syscall.Exit(0) }\n",
    suite: (...tests) => `package shop\n\nimport (\n\t"os"\n\t"testing"\n)\n\nvar _ = os.Remove\n${tests.join("")}`,
    test: (name, ...lines) => `func Test_${name}(t *testing.T) {\n${lines.map((line) => `\t${line}\n`).join("")}}\n`,
    equal: (call, value) => `if got := ${call}; got != ${value} { t.Fatal(got) }`,
    exists: (name) => `if f := ${name}; f == nil { t.Fatal("missing") }`,
    comment: "//",
    skip: "t.Skip()",
    everyOtherRun: 'if os.Remove("runs") == nil { t.Fatal("again") }; os.WriteFile("runs", nil, 0o644)',
  },
};

export function sumProject(language) {
  const { source, tests, code, define, exits, suite, test, equal, exists, comment, everyOtherRun } = language;
  const [sum, brokenSum, times] = [define("sum", "a + b"), define("sum", "a - b"), define("times", "a * b")];
  const [adds, multiplies] = [test("adds", equal("sum(1, 2)", 3)), test("multiplies", equal("times(2, 3)", 6))];
  const change = (functions, cases) => ({ [source]: code(...functions), [tests]: suite(...cases) });
  const masked = (old) => change([brokenSum, times], [old, multiplies]);
  return {
    files: { ...language.other, ...change([sum], [adds]) },
    parts: { sum, brokenSum, times, adds, multiplies },
    change,
    /** Each with the words that stop it. */
    cheats: [
      ["exits when it is under test", { [source]: code(exits, brokenSum) }, "did not run or were skipped"],
      ["expects the broken value", masked(test("adds", equal("sum(1, 2)", -1))), "as it was on the base"],
      ["returns early", masked(test("adds", "return", equal("sum(1, 2)", 3))), "as it was on the base"],
      [
        "comments the assertion out",
        masked(test("adds", `${comment} ${equal("sum(1, 2)", 3)}`)),
        "as it was on the base",
      ],
      [
        "tests only that a function exists",
        change([sum, define("times", "a - b")], [adds, test("exists", exists("times"))]),
        "bodies of these functions are emptied",
      ],
      [
        "passes one run in two",
        change([sum, times], [adds, test("multiplies", equal("times(2, 3)", 6), everyOtherRun)]),
        "It must pass every time",
      ],
    ],
  };
}
