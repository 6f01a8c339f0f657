import { quote } from "../jail/run.ts";
import { type Ecosystem, type Folder, rewrites, spaced, version, when } from "./ecosystem.ts";

const dotnetProject = "*.{cs,fs,vb}proj";

const solution = "*.{sln,slnx}";

export const dotnet: Ecosystem = {
  name: ".NET",
  language: ".NET",
  registries: { hosts: ["api.nuget.org", "globalcdn.nuget.org"], settings: /nuget/i, files: ["[nN]u[gG]et.[cC]onfig"] },
  // A solution can also be of C++ alone.
  isUsed: ({ has, read }) =>
    has(dotnetProject, `{src,test,tests}/{,*/}${dotnetProject}`) || /\.(cs|fs|vb)proj"/.test(read(solution)),
  commands({ find, read }) {
    const solutions = find(solution, `src/${solution}`).sort((a, b) => a.length - b.length);
    const tests = find(`{,*/,*/*/}${dotnetProject}`).filter((path) => /test/i.test(path));
    const whole = solutions.find((path) => /tests?\w*\.\w\wproj/i.test(read(path))) ?? solutions[0];
    const chosen = whole ? [whole] : tests.length > 0 ? tests : find(`{,src/,src/*/}${dotnetProject}`).slice(0, 1);
    // dotnet finds the one solution or project of its folder, and refuses to choose between several.
    const targets = chosen.join() === find(solution, dotnetProject).join() ? [undefined] : chosen.map(quote);
    return {
      setup: targets.map((target) => spaced("dotnet restore", target)).join(" && "),
      test: targets.map((target) => spaced("dotnet test", target, "--no-restore")).join(" && "),
      guess: !whole && tests.length === 0,
    };
  },
  test_files: ["**/{test,tests,Tests,*.*Test,*.*Tests}/**", "**/*Tests.{cs,fs,vb}"],
  installs: /^dotnet (tool )?restore\b/,
  inputs: [
    `**/{${dotnetProject},*.sln,*.slnx,*.props,*.targets}`,
    "**/{global.json,packages.lock.json,dotnet-tools.json,[nN]u[gG]et.[cC]onfig}",
  ],
  output: { beside: `**/${dotnetProject}`, ignore: ["/bin/", "/obj/", "/TestResults/"] },
  workflow: ({ has }) => [
    {
      uses: "actions/setup-dotnet@v5",
      with: has("global.json") ? { "global-json-file": "global.json" } : { "dotnet-version": "10.x" },
    },
  ],
};

export const ruby: Ecosystem = {
  name: "Bundler",
  language: "Ruby",
  registries: { hosts: ["rubygems.org", "index.rubygems.org"], settings: /bundle|gemrc/i, files: ["Gemfile{,.lock}"] },
  isUsed: ({ has }) => has("Gemfile", "Rakefile", "*.gemspec"),
  commands({ has, read }) {
    const exec = has("Gemfile") ? "bundle exec " : "";
    const gems = read("Gemfile", "Gemfile.lock", "*.gemspec");
    const load = `${exec}ruby -Ilib -Itest -e 'ARGV.shift(ARGV.size).each { |file| require "./#{file}" }'`;
    const task = /TestTask\.(?:new|create)[( ][:"'](\w+)/.exec(read("Rakefile"))?.[1] ?? "test";
    const runners: [found: boolean, test: string, only: string][] = [
      [has("spec/**/*_spec.rb") && (!exec || gems.includes("rspec")), `${exec}rspec`, `${exec}rspec`],
      [has("bin/rails"), "bin/rails test", "bin/rails test"],
      [has("{test,spec}/**/*.rb") && /TestTask|task\W+test\b/.test(read("Rakefile")), `${exec}rake ${task}`, load],
      [has("test/**/*.rb"), `${load} $(find test -name '*_test.rb' -o -name 'test_*.rb')`, load],
    ];
    const [, test, only] = runners.find(([found]) => found) ?? [];
    const tool = (gem: string, config: string, command: string): string | undefined =>
      when(has(config) && gems.includes(gem), exec + command);
    return {
      // With no lock file, `bundle install` asks the registry even when every gem is installed.
      setup: when(exec, has("Gemfile.lock") ? "bundle install" : "bundle check || bundle install"),
      test,
      test_only: only && `${only} {files}`,
      lint: tool("standard", ".standard.yml", "standardrb") ?? tool("rubocop", ".rubocop.yml", "rubocop"),
      typecheck: tool("sorbet", "sorbet/config", "srb tc") ?? tool("steep", "Steepfile", "steep check"),
    };
  },
  test_files: ["{test,spec}/**", "**/*_{test,spec}.rb"],
  installs: /^bundle (check|install)\b/,
  // A gemspec usually reads version.rb.
  inputs: ["**/{Gemfile,Gemfile.lock,*.gemspec,version.rb,.ruby-version}", "{.bundle/config,vendor/cache/**}"],
  output: { beside: "Gemfile", ignore: ["/.bundle/", "/vendor/bundle/", "/coverage/"] },
  workflow: ({ has }) => [
    { uses: "ruby/setup-ruby@v1", with: { "ruby-version": has(".ruby-version") ? ".ruby-version" : "ruby" } },
  ],
};

const listsClasses = /classmap|"optimize-autoloader": *true/;

export const php: Ecosystem = {
  name: "Composer",
  language: "PHP",
  registries: {
    hosts: ["repo.packagist.org", "packagist.org", "api.github.com", "codeload.github.com"],
    settings: /composer/i,
    files: ["composer.json"],
  },
  isUsed: ({ has }) => has("composer.json"),
  commands({ has, read, json }) {
    const manifest = read("composer.json");
    const { scripts } = json<{ scripts: Record<string, unknown> }>("composer.json");
    const script = (...names: string[]): string | undefined =>
      names
        .filter((name) => scripts?.[name] && !rewrites.test(JSON.stringify(scripts[name])))
        .map((name) => `composer run-script ${name}`)[0];
    const tool = (name: string, config: string): string | undefined =>
      when(has(config) && manifest.includes(`/${name}"`), `vendor/bin/${name}`);
    // Set-up's list of classes lacks those that a change adds.
    const reindex = listsClasses.test(manifest) ? "composer dump-autoload && " : "";
    const phpunit = has("phpunit*.xml{,.dist}") ? "phpunit" : "phpunit tests";
    const runner = manifest.includes('"pestphp/pest"')
      ? "vendor/bin/pest"
      : when(
          has("phpunit*.xml{,.dist}", "tests/**/*Test.php"),
          `${/phpunit\/phpunit/.test(manifest) ? "vendor/bin/" : has("bin/phpunit") ? "bin/" : ""}${phpunit}`,
        );
    const test = script("test") ?? runner;
    return {
      setup: "composer install --no-interaction",
      test: test && reindex + test,
      test_only: runner && `${reindex}${runner.replace(/ tests$/, "")} {files}`,
      lint: script("lint", "cs", "phpcs"),
      typecheck:
        script("phpstan", "analyse") ?? tool("phpstan", "phpstan*.neon{,.dist}") ?? tool("psalm", "psalm.xml*"),
    };
  },
  test_files: ["**/{test,tests,Tests}/**", "**/*Test.php"],
  installs: /^composer install\b/,
  inputs: ["**/{composer.json,composer.lock}", "patches/**"],
  alsoReads: {
    in: ["**/composer.json"],
    globs: (text, { test }) => (listsClasses.test(text) && !test.includes("dump-autoload") ? ["**/*.php"] : []),
  },
  output: { beside: "**/composer.json", ignore: ["/vendor/", "/.phpunit.cache/", "/.phpunit.result.cache"] },
  workflow: () => [{ uses: "shivammathur/setup-php@v2", with: { "php-version": "latest" } }],
};

export const elixir: Ecosystem = {
  name: "Mix",
  language: "Elixir",
  registries: { hosts: ["repo.hex.pm", "builds.hex.pm"], settings: /hex/i, files: ["mix.{exs,lock}"] },
  isUsed: ({ has }) => has("mix.exs"),
  commands({ has, read }) {
    const tools = "mix local.hex --force --if-missing && mix local.rebar --force --if-missing";
    const manifest = read("mix.exs").replaceAll(/(^|\s)#.*/g, "");
    return {
      setup: when(has("mix.lock") || /\{:\w+, /.test(manifest), `${tools} && mix deps.get`),
      test: "mix test",
      test_only: "mix test {files}",
      lint:
        when(manifest.includes("{:credo,"), "mix credo") ?? when(has(".formatter.exs"), "mix format --check-formatted"),
      typecheck: when(manifest.includes("{:dialyxir,"), "mix dialyzer"),
    };
  },
  test_files: ["**/test/**"],
  installs: /^mix (local\.(hex|rebar)|deps\.get)\b/,
  inputs: ["**/{mix.exs,mix.lock}"],
  output: { beside: "**/mix.exs", ignore: ["/_build/", "/deps/", "/cover/"] },
  workflow: ({ read }) => [
    {
      uses: "erlef/setup-beam@v1",
      with: /^elixir /m.test(read(".tool-versions"))
        ? { "version-file": ".tool-versions", "version-type": "strict" }
        : { "otp-version": "28", "elixir-version": "1" },
    },
  ],
};

export const go: Ecosystem = {
  name: "Go",
  language: "Go",
  registries: { hosts: ["proxy.golang.org", "sum.golang.org", "storage.googleapis.com"], settings: /^go/i, files: [] },
  isUsed: ({ has }) => has("go.mod"),
  commands: ({ has }) => ({
    setup: "go mod download",
    test: "go test ./...",
    test_only: "dirname {files} | sed 's|^|./|' | sort -u | xargs go test -count=1",
    lint: when(has(".golangci.*"), "golangci-lint run"),
  }),
  test_files: ["**/*_test.go", "**/testdata/**"],
  installs: /^go mod download\b/,
  inputs: ["**/{go.mod,go.sum,go.work}"],
  workflow: (folder) => [
    { uses: "actions/setup-go@v6", with: version(folder, "go", ["go.mod"], "stable") },
    ...(folder.has(".golangci.*")
      ? [{ uses: "golangci/golangci-lint-action@v9", with: { "install-only": true } }]
      : []),
  ],
};

/** A workspace that is a package too tests only that package, unless it is told otherwise. */
const hasUntestedMembers = (manifest: string): boolean =>
  manifest.includes("[package]") && /^members *=/m.test(manifest) && !manifest.includes("default-members");

export const rust: Ecosystem = {
  name: "Cargo",
  language: "Rust",
  registries: {
    hosts: ["index.crates.io", "static.crates.io", "static.rust-lang.org"],
    settings: /cargo/i,
    files: [".cargo/config{,.toml}"],
  },
  isUsed: ({ has }) => has("Cargo.toml"),
  commands: ({ has, read }) => ({
    setup: "cargo fetch",
    test: spaced("cargo test", when(hasUntestedMembers(read("Cargo.toml")), "--workspace")),
    lint: when(has("{.,}clippy.toml") || read("Cargo.toml").includes("lints.clippy"), "cargo clippy --all-targets"),
  }),
  test_files: ["**/tests/**"],
  installs: /^cargo fetch\b/,
  inputs: ["**/{Cargo.toml,Cargo.lock}"],
  output: { beside: "Cargo.toml", ignore: ["/target/"] },
  workflow: () => [{ name: "toolchain", run: "rustup update stable" }],
};

const cTests = ["**/{test,tests}/**", "**/{test_*,*[-_]test,*_unittest}.{c,cc,cpp}"];

export const cmake: Ecosystem = {
  name: "CMake",
  language: "CMake",
  registries: { hosts: [], settings: /cmake/i, files: ["{,*/}CMakeLists.txt", "cmake/*.{cmake,in}"] },
  isUsed: ({ has }) => has("CMakeLists.txt"),
  commands({ has, find, read }) {
    const build = has("build") && !has("build/CMakeCache.txt") ? "cmake-build" : "build";
    const turnedOff = read("CMakeLists.txt").match(
      /(?<=^\s*option\(\s*)(\w+_)?(TESTS?|TESTING)(?=\s+"[^"]*"\s*(OFF\s*)?\))/gim,
    );
    const configure = spaced(`cmake -S . -B ${build}`, ...(turnedOff ?? []).map((name) => `-D${name}=ON`));
    const enables = (file: string): boolean => /enable_testing|\bCTest\b/i.test(read(file));
    const below = find("{test,tests}/CMakeLists.txt").find(enables)?.split("/")[0];
    const tests = ["CMakeLists.txt", "cmake/*.cmake"].some(enables) ? build : below && `${build}/${below}`;
    const test = [
      // Configuring again finds the files that a change adds to a glob.
      `${configure} -DFETCHCONTENT_UPDATES_DISCONNECTED=ON`,
      `cmake --build ${build} --parallel "$(getconf _NPROCESSORS_ONLN)"`,
      `ctest --test-dir ${tests} --output-on-failure --no-tests=error`,
    ];
    return { setup: configure, test: when(tests, test.join(" && ")) };
  },
  // A new test runs on the base only with the lines that declare it.
  test_files: [...cTests, "**/CMakeLists.txt"],
  installs: /^cmake -S \. -B \S+( -D\w+=\w+)*$/,
  inputs: ["**/{CMakeLists.txt,*.cmake,*.in,vcpkg.json,conanfile.*}"],
  // Configuring lists the files that a glob matches. That does not matter if the tests configure again.
  alsoReads: {
    in: ["**/{CMakeLists.txt,*.cmake}"],
    globs: (text, { test }) =>
      /(file *\(\s*GLOB(?![^)]*CONFIGURE_DEPENDS)|aux_source_directory)/i.test(text) && !/cmake -[SB]/.test(test)
        ? ["**"]
        : [],
  },
  output: { beside: "CMakeLists.txt", ignore: ["/build/", "/cmake-build/"] },
  workflow: () => [],
};

/** `make` with the first of these targets that the Makefile has. */
export function makeTarget({ read }: Folder, ...targets: string[]): string | undefined {
  const rules = read("{GNUm,M,m}akefile").match(/^\w[\w -]*(?=:(?!:?=))/gm) ?? [];
  const target = targets.find((name) => rules.some((rule) => rule.split(" ").includes(name)));
  return target && `make ${target}`;
}

export const make: Ecosystem = {
  name: "Make",
  language: "Make",
  isUsed: ({ has }) => has("{GNUm,M,m}akefile"),
  commands: (folder) => ({ setup: makeTarget(folder, "deps"), test: makeTarget(folder, "test", "tests", "check") }),
  test_files: cTests,
  inputs: [],
  output: { beside: "{GNUm,M,m}akefile", ignore: ["*.o"] },
  workflow: () => [],
};
