import { expect } from "vitest";

const pack = (scripts, more = {}) => JSON.stringify({ scripts, ...more });
const having = (text) => expect.stringContaining(text);

/** For each ecosystem, just enough of a project to detect, and the checks that `init` should write for it. */
export const samples = {
  Maven: {
    files: { "pom.xml": "<artifactId>spotless-maven-plugin</artifactId>", "core/src/test/java/ATest.java": "" },
    expected: {
      setup: expect.stringMatching(/^mvn --batch-mode test .* spotless:check && .* clean$/),
      test: "mvn --batch-mode --offline test",
      test_only: having("-Dtest="),
      lint: "mvn --batch-mode --offline spotless:check",
    },
  },
  Gradle: {
    files: { "build.gradle.kts": "", gradlew: "", "app/src/jvmTest/kotlin/ATest.kt": "" },
    expected: {
      setup: having("./gradlew --no-daemon --continue test"),
      test: "sh ./gradlew --no-daemon --offline test",
    },
  },
  ".NET": {
    files: { "Shop.sln": '"Shop\\Shop.csproj"', "Shop.UnitTests/Cart.cs": "" },
    expected: { setup: "dotnet restore", test: "dotnet test --no-restore" },
  },
  Bundler: {
    files: { "Gemfile.lock": "rspec\nrubocop", Gemfile: "", ".rubocop.yml": "", "spec/cart_spec.rb": "" },
    expected: {
      setup: "bundle install",
      test: "bundle exec rspec",
      test_only: "bundle exec rspec {files}",
      lint: "bundle exec rubocop",
    },
  },
  Composer: {
    files: {
      "composer.json": '{"require-dev":{"phpunit/phpunit":"*","phpstan/phpstan":"*"}}',
      "phpunit.xml.dist": "",
      "phpstan.neon": "",
      "tests/CartTest.php": "",
    },
    expected: {
      setup: "composer install --no-interaction",
      test: "vendor/bin/phpunit",
      test_only: "vendor/bin/phpunit {files}",
      typecheck: "vendor/bin/phpstan",
    },
  },
  Mix: {
    files: { "mix.exs": '[{:credo, "~> 1.7"}]', "test/cart_test.exs": "" },
    expected: { setup: having("mix deps.get"), test: "mix test", test_only: "mix test {files}", lint: "mix credo" },
  },
  pnpm: {
    files: {
      "pnpm-lock.yaml": "",
      "pnpm-workspace.yaml": "",
      "package.json": pack({ lint: "eslint ." }),
      "packages/a/package.json": pack({ test: "vitest" }),
      "packages/a/test/cart.js": "",
    },
    expected: { setup: "pnpm install --frozen-lockfile", test: "pnpm --recursive test", lint: "pnpm run lint" },
  },
  Yarn: {
    files: {
      "yarn.lock": "__metadata:\n",
      "package.json": pack({}, { workspaces: ["a"] }),
      "a/package.json": pack({ test: "jest" }),
      "a/cart.spec.ts": "",
    },
    expected: { setup: "yarn install --immutable", test: "yarn workspaces foreach --all run test" },
  },
  Bun: {
    files: { "bun.lock": "", "package.json": "{}", "cart.test.ts": "" },
    expected: { setup: "bun install --frozen-lockfile", test: "bun test", test_only: "bun test {files}" },
  },
  npm: {
    files: {
      "package-lock.json": "{}",
      "package.json": pack({ test: "vitest run", lint: "eslint .", "type-check": "tsc" }),
      "test/cart.js": "",
    },
    expected: {
      setup: "npm ci",
      test: "npm test",
      test_only: "npm test -- {files}",
      lint: "npm run lint",
      typecheck: "npm run type-check",
    },
  },
  Deno: {
    files: { "deno.jsonc": '// Tasks\n{ "tasks": { "test": "deno test" }, "lint": {} }', "cart_test.ts": "" },
    expected: { setup: having("deno install"), test: "deno task test", lint: "deno lint" },
  },
  uv: {
    files: {
      "uv.lock": 'name = "pytest"\nname = "ruff"\nname = "mypy"',
      "pyproject.toml": '[tool.uv.workspace]\n[tool.ruff.lint]\n[tool.mypy]\nfiles = ["src"]',
      "tests/test_cart.py": "",
    },
    expected: {
      setup: "uv sync --frozen --all-packages",
      test: "uv run --no-sync pytest",
      test_only: "uv run --no-sync pytest {files}",
      lint: "uv run --no-sync ruff check",
      typecheck: "uv run --no-sync mypy",
    },
  },
  Poetry: {
    files: { "pyproject.toml": "[tool.poetry]\n[tool.ruff]", "tests/test_cart.py": "" },
    expected: { setup: "poetry install", test: "poetry run pytest", test_only: "poetry run pytest {files}" },
  },
  pip: {
    files: { "requirements.txt": "flake8==7", ".flake8": "", "pytest.ini": "addopts = --cov", "test_cart.py": "" },
    expected: {
      setup: "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest",
      test: ".venv/bin/python -m pytest",
      test_only: ".venv/bin/python -m pytest --no-cov {files}",
      lint: ".venv/bin/python -m flake8",
    },
  },
  Go: {
    files: { "go.mod": "", ".golangci.yml": "", "cart/cart_test.go": "" },
    expected: {
      setup: "go mod download",
      test: "go test ./...",
      test_only: having("go test"),
      lint: "golangci-lint run",
    },
  },
  Cargo: {
    files: { "Cargo.toml": "[lints.clippy]", "tests/cart.rs": "" },
    expected: { setup: "cargo fetch", test: "cargo test", lint: "cargo clippy --all-targets" },
  },
  CMake: {
    files: { "CMakeLists.txt": "include(CTest)", "src/cart_test.cpp": "" },
    expected: { setup: "cmake -S . -B build", test: having("ctest --test-dir build") },
  },
  Make: {
    files: { Makefile: "test: all\nlint:\n", "tests/cart.c": "" },
    expected: { test: "make test", lint: "make lint" },
  },
};
