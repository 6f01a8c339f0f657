import { posix } from "node:path";
import { narrowed, runners as table } from "../../ecosystems/runners.ts";
import { filesAt } from "../../git/files.ts";
import { quote } from "../../jail/run.ts";
import { fromWorkdir } from "../../profile/workdir.ts";
import type { CheckContext } from "../one-check.ts";
import type { TestResult } from "./results.ts";
import { type AtCommit, expand } from "./scripts.ts";

/** A command that runs only these test files, which start at the repository's root. */
export async function commandFor(
  context: CheckContext,
  runners: string[],
  files: string[],
): Promise<string | undefined> {
  const { profile } = context.project;
  const { test, test_only } = profile.checks;
  if (files.length === 0) return undefined;
  if (test_only) return fill(test_only, argumentsFor(context, files));

  const commands = await expand(context, test);
  if (commands.some(([program]) => program === "cd")) return undefined;
  const parts: string[] = [];
  for (const file of files) {
    // With two runners for one language, nothing says whose a file is.
    if (runners.filter((name) => table[name]?.files.test(file)).length > 1) return undefined;
  }
  for (const name of runners) {
    const own = files.filter((file) => table[name]?.files.test(file));
    if (own.length === 0) continue;
    const [template, other] = new Set(commands.flatMap((words) => narrowed(name, words) ?? []));
    if (!template || other) return undefined;
    parts.push(...(await targetsOf(context, name, own)).map((targets) => fill(template, targets)));
  }
  if (parts.length === 0) return undefined;
  const preparation = commands.map((words) => words.join(" ")).filter((command) => prepares.test(command));
  const all =
    parts.length > 1 ? [`{ failed=0; ${parts.map((part) => `${part} || failed=1; `).join("")}exit $failed; }`] : parts;
  return [withPackages, ...preparation, ...all].join(" && ");
}

/** Go runs whole packages, which are often most of the suite. So there a command is narrowed to some tests by name. */
export function onlyNamed(command: string, tests: TestResult[]): string {
  if (tests.length === 0 || !tests.every(({ file }) => file?.endsWith("_test.go"))) return command;
  const names = new Set(tests.map(({ name }) => name.split(" > ")[1]));
  return `export GOFLAGS="$(go env GOFLAGS) "${quote(`-run=^(${[...names].join("|")})$`)}; ${command}`;
}

/** How a worker runs a few tests, with a blank for it to fill in, if the profile or the test command shows that. */
export async function commandForOne(context: AtCommit): Promise<string | undefined> {
  const { test, test_only } = context.project.profile.checks;
  if (test_only) return fill(test_only, "<file>");
  const commands = await expand(context, test);
  if (commands.some(([program]) => program === "cd")) return undefined;
  const calls = Object.keys(table).flatMap((name) =>
    commands.flatMap((words) => narrowed(name, words) ?? []).map((template) => ({ name, template })),
  );
  const [first] = calls;
  if (!first || calls.some(({ template }) => template !== first.template)) return undefined;
  const preparation = commands.map((words) => words.join(" ")).filter((command) => prepares.test(command));
  const isFromPackages = /^(vitest|jest|mocha|tape)$/.test(first.name) || /\btsx?c?\b/.test(commands.flat().join(" "));
  const call = fill(first.template, blanks[first.name] ?? "<file>");
  return [...(isFromPackages ? [withPackages] : []), ...preparation, call].join(" && ");
}

const blanks: Record<string, string> = { go: "./<folder> -run <name>", cargo: "<name>" };

/** What npm does for a script. */
const withPackages = 'export PATH="$PWD/node_modules/.bin:$PATH"';
/** The commands beside a runner that its tests may depend on. */
const prepares = /^(export |\. |source |(npx )?(tsc(?!.*--noEmit)|babel|rollup|esbuild|tsup|vite build|go generate)\b)/;

const fill = (template: string, words: string): string => template.replaceAll("{files}", () => words);

function argumentsFor({ project }: AtCommit, files: string[]): string {
  const paths = files.map((file) => fromWorkdir(project.profile, file));
  return paths.map((path) => quote(path.startsWith("-") ? `./${path}` : path)).join(" ");
}

/** The arguments of each call that a runner needs for these files. */
async function targetsOf(context: CheckContext, runner: string, files: string[]): Promise<string[]> {
  const { project, sha } = context;
  if (runner === "go") {
    const packages = files.map((file) => quote(`./${fromWorkdir(project.profile, posix.dirname(file))}`));
    return [[...new Set(packages)].join(" ")];
  }
  if (runner !== "cargo") return [argumentsFor(context, files)];
  const tracked = await filesAt(project.mirror, sha);
  const calls = files.map((file) => {
    let crate = posix.dirname(file);
    while (crate !== "." && !tracked.has(`${crate}/Cargo.toml`)) crate = posix.dirname(crate);
    const name = /^tests\/([^/]+?)(?:\/main)?\.rs$/.exec(posix.relative(crate, file))?.[1];
    const manifest = argumentsFor(context, [posix.join(crate, "Cargo.toml")]);
    return `--manifest-path ${manifest}${name ? ` --test ${quote(name)}` : ""}`;
  });
  return [...new Set(calls)];
}
