import { join } from "node:path";
import { execaSync } from "execa";
import picomatch from "picomatch";
import { expect, onTestFinished, test, vi } from "vitest";
import { commandsOfSetup } from "../../../src/checks/setup-inputs.ts";
import { buildOutput, ecosystems, ecosystemsInstalledBy } from "../../../src/ecosystems/table.ts";
import { detect } from "../../../src/init/detect.ts";
import { init } from "../../../src/init/init.ts";
import { loadProfile } from "../../../src/profile/load.ts";
import { samples } from "../../support/ecosystems.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

function folderWith(files) {
  const root = scratchFolder();
  writeFiles(root, files);
  return root;
}

async function initIn(files) {
  const root = folderWith(files);
  execaSync("git", ["init", "--quiet", root]);
  const file = join(root, "pipeline.toml");
  let said = "";
  await init({ project: file }, (text) => (said += text));
  return { file, said };
}

const pack = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const github = ["github.com", "codeload.github.com", "release-assets.githubusercontent.com"];
const matches = (globs, path) => picomatch(globs, { dot: true })(path);

test.for([
  [
    {
      "package.json": pack({ test: "x" }, { homepage: "https://home.example" }),
      ".npmrc": "@a:registry=https://Own.example/\r\n",
    },
    ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org", "npm.example:8443", "own.example"],
  ],
  [{ "go.mod": "" }, ["proxy.golang.org", "sum.golang.org", "storage.googleapis.com", "go.example", "localhost:3000"]],
  [
    { "requirements.txt": "--extra-index-url https://wheels.example/simple\n# see https://blog.example\n" },
    ["pypi.org", "files.pythonhosted.org", "wheels.example"],
  ],
  [
    { "pom.xml": "<url>https://home.example</url>\n<repository>\n<url>https://jars.example/m2</url>\n</repository>" },
    ["repo.maven.apache.org", "repo1.maven.org", "mirror.example", "jars.example"],
  ],
  [{ Makefile: "test:" }, []],
  [{ "CMakeLists.txt": "enable_testing()\nFetchContent_Declare(a\n  GIT_REPOSITORY https://github.com/a/b)" }, github],
  [{ "mix.exs": '{:icons, github: "a/b"}' }, ["repo.hex.pm", "builds.hex.pm", ...github]],
  [{ "pyproject.toml": '[project.urls]\nSource = "https://github.com/a/b"' }, ["pypi.org", "files.pythonhosted.org"]],
  [{ "deno.json": '{"imports": {\n"a": "https://esm.sh/a@1"}}' }, expect.arrayContaining(["esm.sh"])],
])("init lists the hosts of the ecosystem, the user's registries and the project's: %#", async ([files, hosts]) => {
  const home = folderWith({
    ".npmrc": "registry=https://me:secret@npm.example:8443/a\nhttps-proxy=http://proxy.example\n",
    ".m2/settings.xml": '<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><url>https://mirror.example/</url>',
  });
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of Object.keys(process.env))
    if (name !== "PATH" && !name.startsWith("VITEST")) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
  vi.stubEnv("GOPROXY", "https://go.example|http://localhost:3000,direct");
  expect(loadProfile((await initIn(files)).file).jail.hosts).toEqual(hosts);
});

test("every ecosystem has a sample", () => {
  expect(Object.keys(samples)).toEqual(ecosystems.map(({ name }) => name));
});

test.each(Object.entries(samples))("init writes the profile of a %s project", async (name, { files, expected }) => {
  const { file } = await initIn(files);
  const { rungs, ...checks } = loadProfile(file).checks;
  expect({ ...checks, ...Object.fromEntries(rungs.map(({ name, run }) => [name, run])) }).toMatchObject(expected);
  expect(rungs.map((check) => check.name)).toEqual(["lint", "typecheck"].filter((key) => key in expected));

  // A sample's first file is its manifest or lock file, and its last is a test.
  const paths = Object.keys(files);
  expect(matches(checks.test_files, paths.at(-1))).toBe(true);
  expect(matches(checks.test_files, "src/main/cart.x")).toBe(false);
  const installed = commandsOfSetup(checks.setup ?? "").map(ecosystemsInstalledBy);
  expect(installed.some(({ length }) => length === 0)).toBe(["Deno", "Make"].includes(name));
  if (name !== "Make") expect(installed[0].some(({ inputs }) => matches(inputs, paths[0]))).toBe(true);
});

const jest = { "package.json": pack({ test: "jest" }) };
const workspace = { "package.json": pack({}, { workspaces: ["apps/*"] }), "apps/a/package.json": pack({ test: "x" }) };

test.each([
  ["a server before its front end", { ...jest, ...samples.Bundler.files }, "bundle exec rspec"],
  ["an app before the Gemfile of its tools", { ...jest, Gemfile: "" }, "npm test"],
  ["Go before its docs' requirements", { "go.mod": "", "requirements.txt": "mkdocs" }, "go test ./..."],
  ["Cargo before Make", { "Cargo.toml": "", Makefile: "test:\n" }, "cargo test"],
  ["Make before a package with no tests", { "package.json": "{}", Makefile: "all check: a\n" }, "make check"],
  ["Make before CMake with no tests", { "CMakeLists.txt": "", Makefile: "test:\n" }, "make test"],
  ["CMake before a solution of C++", { ...samples.CMake.files, "a.sln": '"a.vcxproj"' }, /ctest/],
  ["npm before a deno.json that only publishes", { ...jest, "deno.json": "{}" }, "npm test"],
  [
    "the manager that package.json names",
    { "package.json": pack({ test: "x" }, { packageManager: "pnpm@9" }) },
    "pnpm test",
  ],
  [
    "that manager before a stale lock file",
    { "package.json": pack({ test: "x" }, { packageManager: "npm@10" }), "yarn.lock": "" },
    /^npm test/,
  ],
  [
    "Go before a script that only says so",
    { "package.json": pack({ test: 'echo "none yet"' }), "go.mod": "" },
    "go test",
  ],
  [
    "Cargo before a script's Python test",
    { "pyproject.toml": "", "scripts/test_a.py": "", "Cargo.toml": "" },
    "cargo test",
  ],
  ["all of a Cargo workspace", { "Cargo.toml": '[workspace]\nmembers = ["a"]\n[package]' }, "cargo test --workspace"],
  ["a script that ends", { "package.json": pack({ test: "jest --watchAll", "test:ci": "jest" }) }, "npm run test:ci"],
  [
    "the test project where there is no solution",
    { "A.csproj": "", "tests/A.Tests.csproj": "" },
    "test 'tests/A.Tests.csproj' ",
  ],
  ["the solution with the tests", { "B.sln": '"B.csproj"', "src/All.sln": '"A.Tests.csproj"' }, "test 'src/All.sln' "],
  [
    "a workspace's own packages alone",
    {
      "pnpm-workspace.yaml": "packages:\n  - 'libs/*/*' # ours\n",
      "libs/a/b/package.json": pack({ test: "x" }),
      "templates/a/package.json": "{{",
    },
    "pnpm --recursive test",
  ],
  ["Rake's task by its name", { Rakefile: "Rake::TestTask.new(:spec) do |t|", "spec/a.rb": "" }, "rake spec"],
  ["Django's runner", { "uv.lock": 'name = "django"', "manage.py": "", "a/tests.py": "" }, "python manage.py test"],
  [
    "CMake's tests where they are off, or in a folder",
    { "CMakeLists.txt": 'option(A_BUILD_TESTS "t" OFF)', "tests/CMakeLists.txt": "enable_testing()" },
    /-DA_BUILD_TESTS=ON .* --test-dir build\/tests /,
  ],
  ["Maven's wrapper", { "pom.xml": "", mvnw: "" }, "sh ./mvnw --batch-mode --offline test"],
  ["Gradle with no wrapper", { "settings.gradle": "" }, "gradle --no-daemon --offline test"],
  ["the solution beside a project", { "a.csproj": "", "my app.sln": "" }, "dotnet test 'my app.sln' --no-restore"],
  ["npm's workspaces", workspace, "npm test --workspaces --if-present"],
  ["Yarn 1's workspaces", { ...workspace, "yarn.lock": "" }, "yarn workspaces run test"],
  ["Bun's workspaces", { ...workspace, "bun.lockb": "" }, "bun run --filter '*' test"],
  ["Rails", { Gemfile: "", "bin/rails": "" }, "bin/rails test"],
  ["Rake", { Gemfile: "", Rakefile: "Rake::TestTask.new", "test/a_test.rb": "" }, "bundle exec rake test"],
  [
    "unittest where pytest is not locked",
    { "uv.lock": 'name = "a"', "tests/test_a.py": "" },
    /unittest discover -s tests$/,
  ],
  [
    "a new index of PHP classes",
    { "composer.json": pack({ test: "x" }, { autoload: { classmap: [] } }) },
    /^composer dump/,
  ],
  ["a manifest with a byte-order mark", { "package.json": `\ufeff${jest["package.json"]}` }, "npm test"],
  ["a manifest in Latin-1", { "pom.xml": Buffer.from("<name>é</name>", "latin1") }, /^mvn/],
])("detection takes %s", (_, files, command) => {
  expect(detect(folderWith(files))[0].test).toMatch(command);
});

test.each([
  ["node --test test/*.js", /^node --test {files}$/],
  ["vitest run --coverage", / vitest --run --coverage.enabled=false {files}$/],
  ["TZ=UTC nyc --check-coverage mocha -r test/env --exit test/", / TZ=UTC mocha -r test\/env --exit {files}$/],
])("test_only keeps the flags of `%s`, and not its files or coverage", (script, command) => {
  expect(detect(folderWith({ "package.json": pack({ test: script }) }))[0].test_only).toMatch(command);
});

test.each([
  ["a linter before it", { test: "pnpm lint && vitest run", lint: "eslint . && prettier -c src" }, / vitest --run /],
  ["a type check after it", { test: "node --test && npm run types", types: "tsd && tsc" }, /^node --test {files}$/],
  ["a script of its own", { pretest: "tsc --noEmit", test: "npm run unit", unit: "nyc tape 'test/*.js'" }, / tape {f/],
])("test_only finds a runner with %s", (_, scripts, command) => {
  expect(detect(folderWith({ "package.json": pack(scripts) }))[0].test_only).toMatch(command);
});

test("test_only calls a runner in node_modules only where Yarn keeps that folder", () => {
  const withYarn = (files) => detect(folderWith({ "package.json": pack({ test: "mocha" }), ...files }))[0].test_only;
  expect(withYarn({ "yarn.lock": "" })).toMatch(/ mocha {files}$/);
  expect(withYarn({ ".yarnrc.yml": "nodeLinker: node-modules\n" })).toMatch(/ mocha {files}$/);
  expect(withYarn({ ".yarnrc.yml": "" })).toBeUndefined();
});

test.each([
  ["builds first", "tsc && vitest run"],
  ["has two runners", "jest && mocha"],
  ["calls itself", "npm test"],
  ["starts its runner through an unknown program", "dotenv -e .env.test jest"],
])("a test script that %s gets no test_only", (_, script) => {
  expect(detect(folderWith({ "package.json": pack({ test: script }) }))[0].test_only).toBeUndefined();
});

test("a script that rewrites files is no check, and a second language is mentioned", async () => {
  const { file, said } = await initIn({ "package.json": pack({ test: "x", lint: "eslint --fix" }), "go.mod": "" });
  expect(loadProfile(file).checks.rungs).toEqual([]);
  expect(said).toContain("Also found: Go.");
});

test.each([
  { "package.json": pack({ lint: "npm run lint:js", "lint:js": "prettier -w ." }) },
  { "composer.json": pack({ lint: ["php-cs-fixer fix"] }) },
  { Makefile: "lint:\n\truff check --fix\n" },
  { "package.json": pack({ lint: "deno fmt && deno lint" }) },
  { "pom.xml": "<!-- <artifactId>maven-checkstyle-plugin</artifactId> -->" },
  { "build.gradle": "// TODO add detekt" },
  { "mix.exs": '# {:credo, "1"}' },
])("%j has no linter that can be a check", (files) => {
  expect(detect(folderWith(files))[0].lint).toBeUndefined();
});

test("set-up installs the groups that the checks need, and a workspace's packages are linted", () => {
  const groups = "[project.optional-dependencies]\ndev = []\ntest = []\n[dependency-groups]\nlint = []\ndocs = []";
  expect(detect(folderWith({ "uv.lock": "", "pyproject.toml": groups }))[0].setup).toBe(
    "uv sync --frozen --extra dev --extra test --group lint",
  );
  const linted = { ...workspace, "apps/b/package.json": pack({ lint: "eslint ." }) };
  expect(detect(folderWith(linted))[0].lint).toBe("npm run lint --workspaces --if-present");
});

test("a broken manifest is named", () => {
  expect(() => detect(folderWith({ "composer.json": "{" }))).toThrow(/^composer\.json cannot be read/);
});

test.each([{ "notes.txt": "" }, { Makefile: "test := 1\nall:\n" }])(
  "with %j, one key is left to fill",
  async (files) => {
    const { file, said } = await initIn(files);
    expect(said).toContain("set checks.test");
    expect(() => loadProfile(file)).toThrow(/^[^\n]*pipeline\.toml: checks\.test: is missing[^\n]*$/);
  },
);

test("build output is ignored beside each manifest, unless git tracks that folder", () => {
  const files = ["pom.xml", "core/pom.xml", "app/A.csproj", "app/bin/run.sh"];
  expect(buildOutput(files)).toEqual(["/target/", "/core/target/", "/app/obj/", "/app/TestResults/"]);
});
