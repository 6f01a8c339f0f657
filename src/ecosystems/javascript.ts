import { type Commands, type Ecosystem, type Folder, spaced, version, type WorkflowStep, when } from "./ecosystem.ts";
import { commandsIn, narrowed, runners, scriptCalledBy } from "./runners.ts";

type Names = Record<string, string>;
type Package = Record<"scripts" | "dependencies" | "devDependencies" | "workspaces", Names> & {
  packageManager: string;
};

const manifestOf = ({ json }: Folder): Partial<Package> => json<Package>("package.json");
const hasTests = ({ scripts }: Partial<Package>): boolean => !/^$|no test specified/.test(scripts?.test ?? "");
const uses = (folder: Folder, manager: string, ...files: string[]): boolean =>
  folder.has("package.json") && (folder.has(...files) || `${manifestOf(folder).packageManager}`.startsWith(manager));

const isModernYarn = ({ has, read }: Folder): boolean => has(".yarnrc.yml") || /^__metadata:/m.test(read("yarn.lock"));

/** The packages of a workspace that lie within two folders of its top. */
function membersOf(folder: Folder): Partial<Package>[] {
  if (!manifestOf(folder).workspaces && !folder.has("pnpm-workspace.yaml")) return [];
  return folder.find("{*,*/*}/package.json").map((path) => folder.json<Package>(path));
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

/** The commands of package.json's scripts. `testAll` runs the tests of each package of a workspace. */
function scripted(folder: Folder, run: string, test: string, testAll: string): Commands {
  const manifest = manifestOf(folder);
  const script = (...names: string[]): string | undefined => {
    const name = names.find(
      (each) => manifest.scripts?.[each] && !/--(fix|write|watch)\b/.test(manifest.scripts[each]),
    );
    return name && `${run} ${name}`;
  };
  const own = manifest.scripts?.test ?? "";
  return {
    test: hasTests(manifest) ? test : when(membersOf(folder).some(hasTests), testAll),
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
const node = {
  language: "Node",
  test_files,
  registries: {
    hosts: ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org"],
    settings: /npm|yarn|corepack|bun(fig|_)/i,
    files: ["{.npmrc,.yarnrc,.yarnrc.yml,bunfig.toml}", "{package-lock.json,yarn.lock}"],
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
    ...scripted(folder, "pnpm run", "pnpm test", "pnpm --recursive test"),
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
    // Yarn 1 fails at a package that has no such script.
    const classic = membersOf(folder).every(hasTests) ? "yarn workspaces run test" : npmTestAll;
    return {
      setup: modern ? "yarn install --immutable" : "yarn install --frozen-lockfile",
      ...scripted(folder, "yarn run", "yarn test", modern ? "yarn workspaces foreach --all run test" : classic),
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
    const commands = scripted(folder, "bun run", "bun run test", "bun run --filter '*' test");
    const builtIn = { test: "bun test", test_only: "bun test {files}", guess: !folder.has("**/*.{test,spec}.[jt]s*") };
    return { setup: "bun install --frozen-lockfile", ...commands, ...(commands.test ? {} : builtIn) };
  },
  installs: /^bun install\b/,
  inputs: [...packageFiles, "**/{bun.lock,bun.lockb,bunfig.toml}"],
  workflow: withNode("npm install --global bun"),
};

const npmTestAll = "npm test --workspaces --if-present";

export const npm: Ecosystem = {
  ...node,
  name: "npm",
  isUsed: ({ has }) => has("package.json"),
  commands(folder) {
    const { dependencies, devDependencies, workspaces } = manifestOf(folder);
    const needsPackages = Object.keys({ ...dependencies, ...devDependencies, ...workspaces }).length > 0;
    return {
      setup: folder.has("package-lock.json", "npm-shrinkwrap.json") ? "npm ci" : when(needsPackages, "npm install"),
      ...scripted(folder, "npm run", "npm test", npmTestAll),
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
    files: [".npmrc"],
  },
  isUsed: ({ has }) => has("deno.json", "deno.jsonc", "deno.lock"),
  commands({ read }) {
    // The file may have comments, which JSON.parse refuses.
    const config = read("deno.json", "deno.jsonc");
    const tasks = config.match(/"tasks"\s*:\s*\{((?:"(?:\\.|[^"\\])*"|\{[^{}]*\}|[^{}"])*)/)?.[1] ?? "";
    const task = (name: string): string | undefined => when(tasks.includes(`"${name}":`), `deno task ${name}`);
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
