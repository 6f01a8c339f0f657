import {
  type Commands,
  type Ecosystem,
  type Folder,
  globsFor,
  spaced,
  version,
  type WorkflowStep,
  when,
} from "./ecosystem.ts";

const settingsOf = ({ read }: Folder): string => read("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini");
const names = (text: string, tool: string): boolean => new RegExp(`^(name = "|)${tool}\\b(?!-)`, "m").test(text);

/** The extras or groups that a table of pyproject.toml lists, if they hold what the tests and checks need. */
function forChecks({ read }: Folder, table: "project.optional-dependencies" | "dependency-groups"): string[] {
  const rows =
    read("pyproject.toml")
      .split(/^(?=\[)/m)
      .find((part) => part.startsWith(`[${table}]`)) ?? "";
  return (rows.match(/^[\w-]+(?= *=)/gm) ?? []).filter((name) => checksGroup.test(name));
}

const checksGroup = /^(tests?|testing|dev|lint(ing|ers)?|typ(es|ing|e-?check(ing)?)|mypy)$/;
const flagged = (flag: string, names: string[]): string[] => names.map((name) => `${flag} ${name}`);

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
    test: hasPytest
      ? pytest
      : has("manage.py")
        ? `${run} python manage.py test`
        : spaced(run, "python -m unittest", start && `discover -s ${start}`),
    // A threshold of coverage would fail a run of a few files.
    test_only: when(hasPytest, spaced(pytest, when(/--cov\b/.test(settings), "--no-cov"), "{files}")),
    lint: tool("ruff", "ruff check", "{.,}ruff.toml") ?? tool("flake8", "flake8", ".flake8"),
    typecheck:
      tool("mypy", mypyKnowsFiles ? "mypy" : "mypy .", "{.,}mypy.ini") ??
      tool("pyright", "pyright", "pyrightconfig.json"),
    guess: folder.find("**/{test*,*_test}.py").every((path) => /^(scripts|tools|docs|examples)\//.test(path)),
  };
}

function withPython(tool?: string): (folder: Folder) => WorkflowStep[] {
  return (folder) => [
    { uses: "actions/setup-python@v6", with: version(folder, "python", [".python-version"], "3.x") },
    ...(tool ? [{ name: "toolchain", run: `pipx install ${tool}` }] : []),
  ];
}

/** An install copies a local project unless it is editable. */
const alsoReads: Ecosystem["alsoReads"] = {
  in: ["**/{pyproject.toml,*requirements*.txt}", "**/requirements/*"],
  globs(text) {
    if (/--no-editable|@ *file:/.test(text)) return ["**"];
    const lines = text.split("\n").filter((line) => !/\b(editable|develop) *= *true/.test(line));
    const sources = lines.flatMap((line) => /[{,] *path *= *["']([^"']+)/.exec(line)?.[1] ?? []);
    const asked = lines.flatMap(
      (line) => /(?:pip3? install|^(?=\.{1,2}(?:[/[\s]|$)|-[rc] ))(.*)/.exec(line)?.[1] ?? [],
    );
    const words = asked.flatMap((line) =>
      line.replaceAll(/(-e|--editable)[ =]\S+|["']|\[.*?\]|#.*/g, "").split(/[\s=]+/),
    );
    const isPath = (word: string): boolean => /^\.|\/|\.(txt|in|whl|gz|zip)$/.test(word) && !word.includes(":");
    return [...sources, ...words.filter(isPath)].flatMap(globsFor);
  },
};

const python = {
  alsoReads,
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
    // uv installs this group unasked.
    const groups = forChecks(folder, "dependency-groups").filter((name) => name !== "dev");
    const isWorkspace = folder.read("pyproject.toml").includes("[tool.uv.workspace]");
    return {
      setup: spaced(
        "uv sync",
        when(folder.has("uv.lock"), "--frozen"),
        when(isWorkspace, "--all-packages"),
        ...flagged("--extra", forChecks(folder, "project.optional-dependencies")),
        ...flagged("--group", groups),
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
    const optional = folder
      .read("pyproject.toml")
      .match(/(?<=^\[tool\.poetry\.group\.)[\w-]+(?=\]\s*optional *= *true)/gm);
    const groups = optional?.filter((name) => checksGroup.test(name)) ?? [];
    const extras = forChecks(folder, "project.optional-dependencies");
    return {
      setup: spaced("poetry install", ...flagged("--extras", extras), ...flagged("--with", groups)),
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
    const lists = find(
      "requirements.txt",
      "requirements[-_]{dev,test}.txt",
      "{dev,test}-requirements.txt",
      "requirements/{dev,test,tests}.txt",
    );
    const extras = forChecks(folder, "project.optional-dependencies");
    const installable = has("setup.py") || /^\[(project|build-system)\]/m.test(read("pyproject.toml"));
    const packages = [
      ...lists.map((name) => `-r ${name}`),
      when(installable, extras.length > 0 ? `-e '.[${extras.join()}]'` : "-e ."),
    ];
    const ofExtras = extras.map(
      (name) => read("pyproject.toml").match(new RegExp(`^${name} *= *\\[([^]*?)\\]$`, "m"))?.[1],
    );
    const installed = `pytest\n${read(...lists)}\n${ofExtras.join().replaceAll(/["']/g, "\n")}`;
    return {
      setup: spaced("python3 -m venv .venv && .venv/bin/pip install", ...packages, "pytest"),
      ...tools(folder, ".venv/bin/python -m", installed),
    };
  },
  installs: /^(python3? -m venv|(\S*\/)?pip3? install)\b/,
  inputs: [...projectFiles, "**/{*requirements*.txt,*constraints*.txt}", "requirements/**"],
  workflow: withPython(),
};
