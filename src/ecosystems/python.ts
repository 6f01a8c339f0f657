import { type Commands, type Ecosystem, type Folder, spaced, version, type WorkflowStep, when } from "./ecosystem.ts";

const settingsOf = ({ read }: Folder): string => read("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini");
const names = (text: string, tool: string): boolean => new RegExp(`^(name = "|)${tool}\\b(?!-)`, "m").test(text);

/** The extra that holds what the tests need. */
const testExtra = ({ read }: Folder): string | undefined =>
  read("pyproject.toml").match(/^\[project\.optional-dependencies\](?:(?!^\[)[^])*?^(tests?|testing|dev) *=/m)?.[1];

/** The commands that `run` can start. `installed` is a lock file or a list of requirements, or empty if unknown. */
function tools(folder: Folder, run: string, installed: string): Commands {
  const { has, read } = folder;
  const settings = settingsOf(folder);
  const tool = (name: string, command: string, ...files: string[]): string | undefined => {
    const configured = has(...files) || new RegExp(`^\\[(tool\\.)?${name}\\b`, "m").test(settings);
    return when(configured && names(installed, name), `${run} ${command}`);
  };
  const mypyKnowsFiles = /^(files|packages) *=/m.test(
    `${settings.match(/^\[(tool\.)?mypy\](?:(?!^\[)[^])*/m)?.[0]}\n${read("{.,}mypy.ini")}`,
  );
  const hasPytest = !installed || names(installed, "pytest");
  const [start] = folder.find("tests", "test").filter((name) => !has(`${name}/__init__.py`));
  const pytest = `${run} pytest`;
  return {
    test: hasPytest ? pytest : spaced(run, "python -m unittest", start && `discover -s ${start}`),
    // A threshold of coverage would fail a run of a few files.
    test_only: when(hasPytest, spaced(pytest, when(/--cov\b/.test(settings), "--no-cov"), "{files}")),
    lint: tool("ruff", "ruff check", "{.,}ruff.toml") ?? tool("flake8", "flake8", ".flake8"),
    typecheck:
      tool("mypy", mypyKnowsFiles ? "mypy" : "mypy .", "{.,}mypy.ini") ??
      tool("pyright", "pyright", "pyrightconfig.json"),
    guess: !has("**/{test*,*_test}.py"),
  };
}

function withPython(tool?: string): (folder: Folder) => WorkflowStep[] {
  return (folder) => [
    { uses: "actions/setup-python@v6", with: version(folder, "python", [".python-version"], "3.x") },
    ...(tool ? [{ name: "toolchain", run: `pipx install ${tool}` }] : []),
  ];
}

const python = {
  language: "Python",
  registries: {
    hosts: ["pypi.org", "files.pythonhosted.org"],
    settings: /^(pip|uv)|poetry/i,
    files: ["requirements*.txt", "{pyproject.toml,uv.toml,uv.lock}"],
  },
  test_files: ["tests/**", "test/**", "**/test_*.py", "**/*_test.py"],
  output: { beside: "{pyproject.toml,setup.py,requirements.txt}", ignore: ["__pycache__/", "*.egg-info/"] },
};
// An install compiles an extension's sources, even an editable install.
const projectFiles = ["**/{pyproject.toml,setup.py,setup.cfg,.python-version}", "**/*.{c,cc,cpp,h,hpp,pyx,pxd}"];

export const uv: Ecosystem = {
  ...python,
  name: "uv",
  isUsed: ({ has, read }) => has("uv.lock") || /^\[tool\.uv\b/m.test(read("pyproject.toml")),
  commands(folder) {
    const extra = testExtra(folder);
    const isWorkspace = folder.read("pyproject.toml").includes("[tool.uv.workspace]");
    return {
      setup: spaced(
        "uv sync",
        when(folder.has("uv.lock"), "--frozen"),
        when(isWorkspace, "--all-packages"),
        extra && `--extra ${extra}`,
      ),
      ...tools(folder, "uv run --no-sync", folder.read("uv.lock")),
    };
  },
  installs: /^uv (sync|pip install)\b/,
  inputs: [...projectFiles, "**/{uv.lock,uv.toml}"],
  workflow: withPython("uv"),
};

export const poetry: Ecosystem = {
  ...python,
  name: "Poetry",
  isUsed: ({ has, read }) => has("poetry.lock") || /^\[tool\.poetry\b/m.test(read("pyproject.toml")),
  commands(folder) {
    const extra = testExtra(folder);
    return {
      setup: spaced("poetry install", extra && `--extras ${extra}`),
      ...tools(folder, "poetry run", folder.read("poetry.lock")),
    };
  },
  installs: /^poetry install\b/,
  inputs: [...projectFiles, "**/{poetry.lock,poetry.toml}"],
  workflow: withPython("poetry"),
};

export const pip: Ecosystem = {
  ...python,
  name: "pip",
  isUsed: ({ has }) => has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini"),
  commands(folder) {
    const { has, find, read } = folder;
    const lists = find("requirements.txt", "requirements[-_]{dev,test}.txt", "{dev,test}-requirements.txt");
    const extra = testExtra(folder);
    const installable = has("setup.py") || /^\[(project|build-system)\]/m.test(read("pyproject.toml"));
    const packages = [...lists.map((name) => `-r ${name}`), when(installable, extra ? `-e '.[${extra}]'` : "-e .")];
    const ofExtra = extra && read("pyproject.toml").match(new RegExp(`^${extra} *= *\\[([^]*?)\\]$`, "m"))?.[1];
    const installed = `pytest\n${read(...lists)}\n${ofExtra?.replaceAll(/["']/g, "\n")}`;
    return {
      setup: spaced("python3 -m venv .venv && .venv/bin/pip install", ...packages, "pytest"),
      ...tools(folder, ".venv/bin/python -m", installed),
    };
  },
  installs: /^(python3? -m venv|(\S*\/)?pip3? install)\b/,
  inputs: [...projectFiles, "**/{*requirements*.txt,*constraints*.txt}", "requirements/**"],
  workflow: withPython(),
};
