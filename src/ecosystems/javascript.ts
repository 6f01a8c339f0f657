import {
  type Commands,
  type Ecosystem,
  type Folder,
  globsFor,
  rewrites,
  spaced,
  version,
  type WorkflowStep,
  when,
} from "./ecosystem.ts";
import { commandsIn, narrowed, runners, scriptCalledBy } from "./runners.ts";

type Names = Record<string, string>;
type Package = Record<"scripts" | "dependencies" | "devDependencies", Names> & {
  workspaces: string[] | { packages?: string[] };
  packageManager: string;
};

const manifestOf = ({ has, json }: Folder): Partial<Package> =>
  has("package.json") ? json<Package>("package.json") : {};
const hasTests = ({ scripts }: Partial<Package>): boolean =>
  !/^(|true|exit 0|echo\b[^&;|]*((&&|;) *exit \d)?)$/.test(scripts?.test ?? "");

/** The manager that package.json names comes before a lock file, which may be left over from another. */
function uses(folder: Folder, manager: string, ...files: string[]): boolean {
  if (!folder.has("package.json")) return files.includes("pnpm-workspace.yaml") && folder.has("pnpm-workspace.yaml");
  const { packageManager } = manifestOf(folder);
  return packageManager ? `${packageManager}`.startsWith(manager) : folder.has(...files);
}

const isModernYarn = ({ has, read }: Folder): boolean => has(".yarnrc.yml") || /^__metadata:/m.test(read("yarn.lock"));

/** The packages of a workspace. */
function membersOf(folder: Folder): Partial<Package>[] {
  const { workspaces = [] } = manifestOf(folder);
  const nearTop = folder.has("pnpm-workspace.yaml") ? "* */*" : "";
  const [, listed = nearTop] = /^packages:(.*(?:\n[\s#-].*)*)/m.exec(folder.read("pnpm-workspace.yaml")) ?? [];
  const globs = [
    ...(Array.isArray(workspaces) ? workspaces : (workspaces.packages ?? [])),
    ...(listed.replaceAll(/#.*/g, "").match(/[!\w.*@][^\s"',\]]*/g) ?? []),
  ];
  const manifests = (some: string[]): string[] => folder.find(...some.map((glob) => `${glob}/package.json`));
  const excluded = manifests(globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : [])));
  const members = manifests(globs.filter((glob) => !glob.startsWith("!"))).filter((path) => !excluded.includes(path));
  return members.map((path) => folder.json<Package>(path));
}

/** A script that is one runner and names no files, so that it runs just those which are added to it. */
const bareRunner =
  /^(vitest( run)?|jest|node --test|bun test)( --(?!coverage|watch)[\w-]+=\S+| --(ci|run|runInBand))*$/;

/** Commands that only read the source, so that no test depends on them. */
const onlyReads =
  /^(npx )?(eslint|prettier|biome|oxlint|xo|(semi)?standard|stylelint|jshint|knip|tsd|(vue-)?tsc .*--noEmit)\b/;

/** The simple commands that a script comes to, through the scripts that it calls. */
const commandsOf = (text: string, scripts: Names, depth = 0): string[][] =>
  commandsIn(text).flatMap((words) => {
    const called = depth < 5 && /^(p?npm|yarn)$/.test(words[0] ?? "") && scriptCalledBy(words.join(" "), scripts);
    return called ? commandsOf(called, scripts, depth + 1) : [words];
  });

/** Calls the runner itself with the test script's flags, if that has one runner and prepares nothing for it. */
function withoutScript(folder: Folder): string | undefined {
  const commands = commandsOf("npm test", manifestOf(folder).scripts ?? {});
  const calls = commands.map((words) => Object.keys(runners).flatMap((name) => narrowed(name, words) ?? [])[0]);
  const [call, another] = calls.filter(Boolean);
  const isPrepared = commands.slice(0, calls.indexOf(call)).some((words) => !onlyReads.test(words.join(" ")));
  const hasNoPackages = isModernYarn(folder) && !/^nodeLinker:.*(node-modules|pnpm)/m.test(folder.read(".yarnrc.yml"));
  if (!call || another || isPrepared || hasNoPackages) return undefined;
  return spaced(when(!call.startsWith("node "), 'PATH="$PWD/node_modules/.bin:$PATH"'), call);
}

const typecheckScripts = [
  "typecheck",
  "type-check",
  "check-types",
  "check:types",
  "check:type",
  "test:types",
  "lint:types",
  "tsc",
];

/** Whether a package has a script of a name, and that script can be a check. */
function canCheck({ scripts = {} }: Partial<Package>, name: string): boolean {
  const commands = commandsOf(scripts[name] ?? "", scripts).map((words) => words.join(" "));
  return commands.length > 0 && !commands.some((command) => rewrites.test(command));
}

/** The commands of package.json's scripts. `inAll` runs a script in each package of a workspace that has it. */
function scripted(folder: Folder, run: string, test: string, inAll: (script: string) => string): Commands {
  const manifest = manifestOf(folder);
  const members = membersOf(folder);
  const membersCanCheck = (name: string): boolean => {
    const having = members.filter(({ scripts }) => scripts?.[name]);
    return having.length > 0 && having.every((member) => canCheck(member, name));
  };
  const script = (...names: string[]): string | undefined => {
    const [atTop, inMembers] = [names.find((name) => canCheck(manifest, name)), names.find(membersCanCheck)];
    return atTop ? `${run} ${atTop}` : inMembers && inAll(inMembers);
  };
  const own = manifest.scripts?.test ?? "";
  const once = /--watch(?!\w*=false)/.test(own) ? script("test:ci", "test:run", "test:once") : test;
  return {
    test: hasTests(manifest) ? once : when(members.some(hasTests), inAll("test")),
    test_only: bareRunner.test(own)
      ? // A threshold of coverage would fail a run of a few files.
        spaced(test, when(test === "npm test", "--"), "{files}", when(own.startsWith("jest"), "--coverage=false"))
      : withoutScript(folder),
    lint: script("lint:check", "lint", "check:lint", "test:lint"),
    typecheck: script(...typecheckScripts),
  };
}

function withNode(installer?: string): (folder: Folder) => WorkflowStep[] {
  return (folder) => [
    { uses: "actions/setup-node@v6", with: version(folder, "node", [".nvmrc", ".node-version"], "lts/*") },
    ...(installer ? [{ name: "toolchain", run: installer }] : []),
  ];
}

const corepack = "npm install --global corepack && corepack enable";
const test_files = ["**/{test,tests,__tests__}/**", "**/*.{test,spec}.*"];
const installScript = /"(?:(?:pre|post)?(?:prepare|install)|prepublish)" *: *"([^"]*)"/g;
const buildsNothing = /^(husky( install)?|lefthook install|simple-git-hooks|patch-package|npx only-allow \w+)$/;
const copiesMembers = /"injected" *: *true|inject-?workspace-?packages *[:=] *true|install-links/i;

const alsoReads: Ecosystem["alsoReads"] = {
  in: ["**/{package.json,.npmrc,pnpm-workspace.yaml}"],
  globs(text, { setup = "" }) {
    const scripts = setup.includes("--ignore-scripts") ? [] : [...text.matchAll(installScript)];
    if (copiesMembers.test(text) || scripts.some(([, run = ""]) => !buildsNothing.test(run))) return ["**"];
    // npm links a local folder, and the others copy it.
    const local = [...text.matchAll(/"file:([^"]+)"/g)].map(([, path = ""]) => path);
    return local.filter((path) => /\.t(gz|ar)/.test(path) || /\b(pnpm|yarn|bun)\b/.test(setup)).flatMap(globsFor);
  },
};

const node = {
  alsoReads,
  language: "Node",
  test_files,
  registries: {
    hosts: ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org"],
    settings: /npm|yarn|corepack|bun(fig|_)/i,
    files: ["{.npmrc,.yarnrc,.yarnrc.yml,bunfig.toml}", "{package-lock.json,yarn.lock,pnpm-lock.yaml}"],
  },
};
const packageFiles = ["**/{package.json,.npmrc}", "patches/**"];

export const pnpm: Ecosystem = {
  ...node,
  name: "pnpm",
  isUsed: (folder) => uses(folder, "pnpm@", "pnpm-lock.yaml", "pnpm-workspace.yaml"),
  commands: (folder) => ({
    // Where CI is set, pnpm wants a lock file unless told otherwise.
    setup: `pnpm install --${folder.has("pnpm-lock.yaml") ? "" : "no-"}frozen-lockfile`,
    ...scripted(
      folder,
      "pnpm run",
      "pnpm test",
      (script) => `pnpm --recursive ${script === "test" ? "" : "run "}${script}`,
    ),
  }),
  installs: /^pnpm install\b/,
  inputs: [...packageFiles, "**/{pnpm-lock.yaml,pnpm-workspace.yaml,.pnpmfile.cjs}"],
  notesPathIn: ["**/node_modules/{.bin/*,.modules.yaml,.pnpm-workspace-state*.json}"],
  workflow: withNode(corepack),
};

export const yarn: Ecosystem = {
  ...node,
  name: "Yarn",
  isUsed: (folder) => uses(folder, "yarn@", "yarn.lock", ".yarnrc.yml"),
  commands(folder) {
    const modern = isModernYarn(folder);
    function inAll(script: string): string {
      if (modern) return `yarn workspaces foreach --all run ${script}`;
      // Yarn 1 fails at a package that has no such script.
      const allHaveIt = membersOf(folder).every((one) => (script === "test" ? hasTests(one) : one.scripts?.[script]));
      return allHaveIt ? `yarn workspaces run ${script}` : npmInAll(script);
    }
    return {
      setup: modern ? "yarn install --immutable" : "yarn install --frozen-lockfile",
      ...scripted(folder, "yarn run", "yarn test", inAll),
    };
  },
  installs: /^yarn install\b/,
  inputs: [...packageFiles, "**/{yarn.lock,.yarnrc*}", ".yarn/{patches,plugins,releases}/**"],
  workflow: withNode(corepack),
};

export const bun: Ecosystem = {
  ...node,
  name: "Bun",
  isUsed: (folder) => uses(folder, "bun@", "bun.lock", "bun.lockb", "bunfig.toml"),
  commands(folder) {
    const commands = scripted(folder, "bun run", "bun run test", (script) => `bun run --filter '*' ${script}`);
    const builtIn = { test: "bun test", test_only: "bun test {files}", guess: !folder.has("**/*.{test,spec}.[jt]s*") };
    return { setup: "bun install --frozen-lockfile", ...commands, ...(commands.test ? {} : builtIn) };
  },
  installs: /^bun install\b/,
  inputs: [...packageFiles, "**/{bun.lock,bun.lockb,bunfig.toml}"],
  workflow: withNode("npm install --global bun"),
};

const npmInAll = (script: string): string =>
  `npm ${script === "test" ? "" : "run "}${script} --workspaces --if-present`;

export const npm: Ecosystem = {
  ...node,
  name: "npm",
  isUsed: ({ has }) => has("package.json"),
  commands(folder) {
    const { dependencies, devDependencies, workspaces } = manifestOf(folder);
    const needsPackages = Object.keys({ ...dependencies, ...devDependencies, ...workspaces }).length > 0;
    return {
      setup: folder.has("package-lock.json", "npm-shrinkwrap.json") ? "npm ci" : when(needsPackages, "npm install"),
      ...scripted(folder, "npm run", "npm test", npmInAll),
    };
  },
  installs: /^npm (ci|install)\b/,
  // An install compiles a native addon's sources.
  inputs: [...packageFiles, "**/{package-lock.json,npm-shrinkwrap.json}", "**/*.{c,cc,cpp,h,hpp,gyp}"],
  workflow: withNode(),
};

export const deno: Ecosystem = {
  name: "Deno",
  language: "Deno",
  registries: {
    hosts: ["jsr.io", "npm.jsr.io", "deno.land", "registry.npmjs.org"],
    settings: /npm|jsr/i,
    files: [".npmrc", "{deno.json,deno.jsonc,deno.lock}"],
  },
  isUsed: ({ has }) => has("deno.json", "deno.jsonc", "deno.lock"),
  commands({ read }) {
    // The file may have comments, which JSON.parse refuses.
    const config = read("deno.json", "deno.jsonc");
    const tasks = config.match(/"tasks"\s*:\s*\{((?:"(?:\\.|[^"\\])*"|\{[^{}]*\}|[^{}"])*)/)?.[1] ?? "";
    function task(name: string): string | undefined {
      const [found] = new RegExp(String.raw`"${name}":\s*("(\\.|[^"\\])*"|\{[^{}]*\})`).exec(tasks) ?? [];
      return when(found && !rewrites.test(found), `deno task ${name}`);
    }
    return {
      // The second command fetches what the tests import by address.
      setup: "deno install && deno test --no-run --no-check",
      test: task("test") ?? "deno test --allow-all",
      test_only: when(!task("test"), "deno test --allow-all {files}"),
      lint: task("lint") ?? when(config.includes('"lint"'), "deno lint"),
      typecheck: task("typecheck") ?? task("check"),
    };
  },
  test_files: [...test_files, "**/{*_test,test}.{ts,tsx,mts,js,jsx,mjs}"],
  // A source file can import by address, so only the first command of its set-up is named.
  installs: /^deno install$/,
  inputs: [...packageFiles, "**/{deno.json,deno.jsonc,deno.lock,import_map.json}"],
  workflow: () => [{ uses: "denoland/setup-deno@v2" }],
};
