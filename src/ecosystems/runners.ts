/** How a test runner is called. */
type Runner = {
  /** Matches a command up to the runner's arguments. The group is the part that starts the runner. */
  call: RegExp;
  /** The files that it can be given. */
  files: RegExp;
  /** Flags whose value is the next word. */
  valued: RegExp;
  /** Flags that do not suit a run of a few files, such as a threshold of coverage. */
  dropped?: RegExp;
  added?: string;
  /** The flags with which it compiles the tests, and runs none. */
  buildsOnly?: string;
};

const script = /\.[cm]?[jt]sx?$/;

export const runners: Record<string, Runner> = {
  vitest: {
    call: /(?:^| )(\S*\bvitest(?:\.mjs)?)(?: run| watch)?(?= |$)/,
    files: script,
    valued:
      /^(-[crt]|--(config|root|dir|project|reporter|environment|pool|mode|exclude|outputFile|\w+(Timeout|Workers|Pattern)))$/,
    dropped: /^--(coverage|watch|changed|shard)/,
    added: "--run --coverage.enabled=false",
  },
  jest: {
    call: /(?:^| )((?:node (?:-\S+ )*)?\S*\bjest(?:\.js)?)(?= |$)/,
    files: script,
    valued:
      /^(-[ctw]|--(config|rootDir|env|reporters|(selectP|p)rojects|maxWorkers|setupFiles\w*|test(?!Location)\w+))$/,
    dropped: /^(-o$|--(coverage|watch|onlyChanged|changedSince|shard|testPathPattern))/,
    added: "--coverage=false --runTestsByPath",
  },
  mocha: {
    call: /(?:^| )((?:node (?:-\S+ )*)?\S*\b_?mocha(?:\.js)?)(?= |$)/,
    files: script,
    valued:
      /^(-[rRtsugfjnO]|--(require|import|loader|reporter(-options?)?|timeout|slow|ui|f?grep|config|file|ignore|exclude|extension|globals?|retries|jobs|node-option))$/,
  },
  tape: { call: /(?:^| )(\S*\btape)(?= |$)/, files: script, valued: /^(-[ri]|--(require|ignore(-pattern)?))$/ },
  "node:test": {
    call: /(?:^| )(\S*\b(?:node|tsx))(?= (?:.* )?--test(?: |$))/,
    files: script,
    valued:
      /^(-[rC]|--(require|import|(experimental-)?loader|conditions|env-file|test-(reporter\S*|\w+-pattern|concurrency|timeout|isolation|global-setup|coverage-\w+)))$/,
    dropped: /^--(experimental-test-coverage|test-coverage|watch|test-shard)/,
  },
  pytest: {
    call: /(?:^| )((?:(?:uv|poetry|pdm|pipenv) run (?:\S+ )*?)?(?:\S*python[\d.]* (?:\S+ )*?-m )?\S*\bpy\.?test)(?= |$)/,
    files: /\.py$/,
    valued:
      /^(-[ckmnoprW]|--(tb|ignore\S*|deselect|rootdir|import-mode|maxfail|timeout|durations|dist|ds|junit-?xml|cov-(report|config|fail-under)))$/,
    dropped: /^--cov/,
  },
  go: {
    call: /(?:^| )(go test)(?= |$)/,
    files: /\.go$/,
    valued: /^--?(tags|run|skip|timeout|count|p|parallel|cpu|mod|shuffle|vet|\w+flags|cover(profile|mode|pkg))$/,
    dropped: /^--?(count|cover)/,
    added: "-count=1",
    buildsOnly: "-exec=true",
  },
  cargo: {
    call: /(?:^| )(cargo (?:\+\S+ )?test)(?= |$)/,
    files: /\.rs$/,
    valued:
      /^(-[Fjp]|--(features|jobs|package|exclude|profile|target|target-dir|manifest-path|test|bin|test-threads|skip))$/,
    dropped: /^(-p|--(package|exclude|workspace|all|all-targets|manifest-path|tests?|bins?|lib|doc))(=|$)/,
    buildsOnly: "--no-run",
  },
};

/** A word of the shell with its quotes, or an operator. */
const token = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\d?>&\d|[^\s;&|"'\\])+|&&|\|\||[;&|\n]/g;

/** The simple commands of a script, each as the words that were written. */
export function commandsIn(text: string): string[][] {
  const commands: string[][] = [[]];
  const joined = text.replaceAll(/\\\r?\n/g, " ").replaceAll(/^\s*#.*/gm, "");
  for (const word of joined.match(token) ?? []) {
    if (/^[;&|\n]+$/.test(word)) commands.push([]);
    else commands.at(-1)?.push(word);
  }
  return commands.filter((words) => words.length > 0);
}

/** What a command runs if it calls one of package.json's scripts: that script, after its `pre` script. */
export function scriptCalledBy(command: string, scripts: Record<string, string | undefined>): string | undefined {
  const [, name = "", added = ""] =
    /\b(?:p?npm|yarn) (?:-\S+ )*(?:run(?:-script)? )?(?:-\S+ )*([\w:.-]+)(.*)/.exec(command) ?? [];
  const extra = /\bnpm /.test(command) ? / -- (.*)/.exec(added)?.[1] : added;
  return scripts[name] && `${scripts[`pre${name}`] ?? ""}\n${scripts[name]} ${extra ?? ""}`;
}

/** A runner's call with its variables and flags, and `{files}` in place of the files that it names. */
export function narrowed(name: string, words: string[]): string | undefined {
  const runner = runners[name];
  const text = words.filter((word) => !/^["']?\$[@*]["']?$/.test(word)).join(" ");
  const found = runner?.call.exec(text);
  // What a variable holds is not known here.
  if (!runner || !found || /\$(?!\{?(PWD|HOME|NODE_OPTIONS|PYTHONPATH)\b)|`/.test(text)) return undefined;
  const before = commandsIn(text.slice(0, found.index)).flat();
  const variables = before.filter((word) => /^\w+=/.test(word));
  if (!before.every((word) => variables.includes(word) || isWrapper(word, before))) return undefined;
  const rest = commandsIn(text.slice(found.index + found[0].length)).flat();
  const flags: string[] = [];
  for (let word = rest.shift(); word && word !== "--"; word = rest.shift()) {
    const flag = runner.valued.test(word) && !word.includes("=") ? `${word} ${rest.shift()}` : word;
    if (word.startsWith("-") && !runner.dropped?.test(word) && word !== "--run") flags.push(flag);
  }
  const passedOn = name === "cargo" && rest.length > 0 ? ["--", ...rest] : [];
  return [...variables, found[1], ...flags, runner.added, "{files}", ...passedOn].filter(Boolean).join(" ");
}

/** Whether a word only starts the runner or measures it, so that the runner works without it. */
const isWrapper = (word: string, before: string[]): boolean =>
  /^(env|cross-env|exec|npx|npm|pnpm|yarn|--)$/.test(word) || before.some((each) => /^(c8|nyc)$/.test(each));

/** The scripts of a package.json, or none if it cannot be read. */
export function scriptsIn(manifest: string): Record<string, string | undefined> {
  try {
    const scripts = Object.entries((JSON.parse(manifest) as { scripts?: object }).scripts ?? {});
    return Object.assign(Object.create(null), Object.fromEntries(scripts.filter(([, run]) => typeof run === "string")));
  } catch {
    return {};
  }
}
