import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { readText } from "../files.ts";

export type Detected = { kind: string; setup?: string; test: string; test_files: string[] };
type Folder = { has(...names: string[]): boolean; read(name: string): string };

/** How the project in a folder is set up and tested, judged by its manifests. */
export function detect(root: string): Detected | undefined {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(root, name)));
  const folder: Folder = { has, read: (name) => (has(name) ? readText(join(root, name)) : "") };
  const found = [node, python, go, rust].flatMap((detector) => detector(folder) ?? []);
  // A package.json with no tests is often only tooling beside the real project.
  return found.find(({ test }) => test) ?? found[0];
}

function node({ has, read }: Folder): Detected | undefined {
  if (!has("package.json")) return;
  let manifest: Record<string, Record<string, string> | undefined>;
  try {
    manifest = JSON.parse(read("package.json"));
  } catch (error) {
    throw new Refusal(`package.json cannot be read: ${(error as Error).message}`);
  }
  const needsPackages =
    Object.keys({ ...manifest.dependencies, ...manifest.devDependencies, ...manifest.workspaces }).length > 0;
  const lockFiles: [lock: string, setup: string, test: string][] = [
    ["pnpm-lock.yaml", "pnpm install --frozen-lockfile", "pnpm test"],
    ["yarn.lock", has(".yarnrc.yml") ? "yarn install --immutable" : "yarn install --frozen-lockfile", "yarn test"],
    ["bun.lock", "bun install --frozen-lockfile", "bun run test"],
    ["package-lock.json", "npm ci", "npm test"],
  ];
  const unlocked = needsPackages ? "npm install" : undefined;
  const [, setup = unlocked, test = "npm test"] = lockFiles.find(([lock]) => has(lock)) ?? [];
  const script = manifest.scripts?.test;
  const test_files = ["test/**", "tests/**", "**/__tests__/**", "**/*.{test,spec}.*"];
  return { kind: "Node", setup, test: script && !script.includes("no test specified") ? test : "", test_files };
}

function python({ has, read }: Folder): Detected | undefined {
  if (!has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini")) return;
  const test_files = ["tests/**", "test/**", "**/test_*.py", "**/*_test.py"];
  if (has("uv.lock")) return { kind: "Python", setup: "uv sync --frozen", test: "uv run --no-sync pytest", test_files };
  if (has("poetry.lock")) return { kind: "Python", setup: "poetry install", test: "poetry run pytest", test_files };
  const lists = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"].filter((name) => has(name));
  const extra = read("pyproject.toml").match(/^\[project\.optional-dependencies\][^]*?^(tests?|dev) *=/m)?.[1];
  const installable = has("setup.py") || /^\[(project|build-system)\]/m.test(read("pyproject.toml"));
  const packages = [
    ...lists.map((name) => `-r ${name}`),
    installable && (extra ? `-e '.[${extra}]'` : "-e ."),
    "pytest",
  ];
  const setup = `python3 -m venv .venv && .venv/bin/pip install ${packages.filter(Boolean).join(" ")}`;
  return { kind: "Python", setup, test: ".venv/bin/python -m pytest", test_files };
}

const go = ({ has }: Folder): Detected | undefined =>
  has("go.mod")
    ? { kind: "Go", setup: "go mod download", test: "go test ./...", test_files: ["**/*_test.go", "**/testdata/**"] }
    : undefined;

const rust = ({ has }: Folder): Detected | undefined =>
  has("Cargo.toml")
    ? { kind: "Rust", setup: "cargo fetch", test: "cargo test", test_files: ["**/tests/**"] }
    : undefined;
