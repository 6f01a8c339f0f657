import { type Commands, type Ecosystem, type Folder, spaced, version, type WorkflowStep, when } from "./ecosystem.ts";
import { commandsIn, narrowed, runners } from "./runners.ts";

type Names = Record<string, string>;
type Package = Record<"scripts" | "dependencies" | "devDependencies" | "workspaces", Names> & {
  packageManager: string;
};

const manifestOf = ({ json }: Folder): Partial<Package> => json<Package>("package.json");
const hasTests = ({ scripts }: Partial<Package>): boolean => !/^$|no test specified/.test(scripts?.test ?? "");
const uses = (folder: Folder, manager: string, ...files: string[]): boolean =>
  folder.has("package.json") && (folder.has(...files) || `${manifestOf(folder).packageManager}`.startsWith(manager));

/** The packages of a workspace that lie within two folders of its top. */
function membersOf(folder: Folder): Partial<Package>[] {
  if (!manifestOf(folder).workspaces && !folder.has("pnpm-workspace.yaml")) return [];
  return folder.find("{*,*/*}/package.json").map((path) => folder.json<Package>(path));
}

/** A script that is one runner and names no files, so that it runs just those which are added to it. */
const bareRunner =
  /^(vitest( run)?|jest|node --test|bun test)( --(?!coverage|watch)[\w-]+=\S+| --(ci|run|runInBand))*$/;

/** Calls the runner itself, with the flags of a test script that does nothing else. */
function withoutScript({ scripts }: Partial<Package>, run: string): string | undefined {
  const [words, more] = commandsIn(scripts?.test ?? "");
  // Yarn may keep no node_modules.
  if (!words || more || scripts?.pretest || run === "yarn run") return undefined;
  const [command] = Object.keys(runners).flatMap((name) => narrowed(name, words) ?? []);
  return command && spaced(when(!command.startsWith("node "), 'PATH="$PWD/node_modules/.bin:$PATH"'), command);
}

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
      : withoutScript(manifest, run),
    lint: script("lint:check", "lint", "test:lint"),
    typecheck: script("typecheck", "type-check", "check-types", "check:types", "test:types", "lint:types", "tsc"),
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
  workflow: withNode(corepack),
};

export const yarn: Ecosystem = {
  ...node,
  name: "Yarn",
  isUsed: (folder) => uses(folder, "yarn@", "yarn.lock", ".yarnrc.yml"),
  commands(folder) {
    const modern = folder.has(".yarnrc.yml") || /^__metadata:/m.test(folder.read("yarn.lock"));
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
