import { expect, test } from "vitest";
import { setupInputs, unmatchedInputs } from "../../../src/checks/setup-inputs.ts";
import { filesAt } from "../../../src/git/files.ts";
import { openSample } from "../../support/opened.ts";

const sources = ["deps/test.txt", "lib/a.php", "src/a.c++"];
const pack = (manifest) => ({ "package.json": JSON.stringify(manifest) });
const local = pack({ dependencies: { lib: "file:./lib" } });
const globbing = { "CMakeLists.txt": "file(GLOB all src/*)" };

test("the inputs of set-up hold whatever source its result depends on", async () => {
  const { project, change } = await openSample();
  const cases = [
    [{ setup: "set -e\nnpm ci || npm install; mkdir lib" }, {}, []],
    [{ setup: "npm ci\nnpm run build" }, {}, sources],
    [{ setup: "npm ci; npm run build" }, {}, sources],
    [{ setup: "npm ci | sh build.sh" }, {}, sources],
    [{ setup: "npm ci" }, pack({ scripts: { prepare: "husky" } }), []],
    [{ setup: "npm ci" }, pack({ scripts: { prepublish: "tsc" } }), sources],
    [{ setup: "npm ci --ignore-scripts" }, pack({ scripts: { prepare: "tsc" } }), []],
    [{ setup: "npm ci" }, local, []],
    [{ setup: "pnpm install" }, local, ["lib/a.php"]],
    [{ setup: "pnpm install" }, { "pnpm-workspace.yaml": "injectWorkspacePackages: true" }, sources],
    [{ setup: "python3 -m venv .venv && .venv/bin/pip install -e '.[test]' pytest==9.0" }, {}, []],
    [{ setup: "pip install . -r requirements.txt" }, {}, sources],
    [{ setup: "pip install -r deps/test.txt ./lib" }, {}, ["deps/test.txt", "lib/a.php"]],
    [{ setup: "pip install -r requirements.txt" }, { "requirements.txt": "-e .\r\n./lib\r\n" }, ["lib/a.php"]],
    [{ setup: "uv sync" }, { "pyproject.toml": 'lib = { path = "lib", editable = true }' }, []],
    [{ setup: "uv sync" }, { "pyproject.toml": 'lib = { path = "lib" }' }, ["lib/a.php"]],
    [{ setup: "uv sync --no-editable" }, {}, sources],
    [{ setup: "composer install" }, { "composer.json": '{"autoload": {"classmap": []}}' }, ["lib/a.php"]],
    [{ setup: "cmake -S . -B build", test: "cmake --build build" }, globbing, sources],
    [{ setup: "cmake -S . -B build", test: "cmake -S . -B build && ctest" }, globbing, []],
    [{ setup: "make", setup_inputs: ["lib", "deps/"] }, {}, ["deps/test.txt", "lib/a.php"]],
  ];
  const found = [];
  for (const [checks, manifests] of cases) {
    const sha = await change({ ...Object.fromEntries(sources.map((path) => [path, ""])), ...manifests });
    const profile = { ...project.profile, checks: { ...project.profile.checks, ...checks } };
    const inputs = await setupInputs({ ...project, profile }, await filesAt(project.mirror, sha));
    found.push([checks, manifests, sources.filter((path) => inputs.has(path))]);
  }
  expect(found).toEqual(cases);
});

test("a listed input that matches no file is named", async () => {
  const { project, tip } = await openSample({ profile: { checks: { setup: "true", setup_inputs: ["src", "scr"] } } });
  expect(unmatchedInputs(project.profile, await filesAt(project.mirror, tip))).toEqual(["scr"]);
});
