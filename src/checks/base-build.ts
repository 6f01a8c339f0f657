import { runners } from "../ecosystems/runners.ts";
import { filesAt } from "../git/files.ts";
import { type Ran, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import type { Project } from "../project.ts";
import { cleanTree } from "./clean-tree.ts";
import { setupKey } from "./setup.ts";
import { saveBuild } from "./setup-store.ts";
import { readSetupOutput, type SetupOutput, stampUntracked, trackedIn, writeSetupOutput } from "./stamps.ts";
import { expand } from "./tests/scripts.ts";

/**
 * As `cleanTree`, but the tree also holds a build of the base's tests, so that a run compiles only what differs. Without
 * it, Go would compile its standard library for each run, and Cargo every dependency.
 */
export async function builtTree(
  project: Project,
  tree: string,
  sha: string,
  signal: AbortSignal,
): Promise<Ran | undefined> {
  const first = await buildBase(project, tree, sha, signal);
  return (await cleanTree(project, tree, sha, signal)) ?? first;
}

/** Only the base's code is ever built here, since later changes are checked on the result. Gives set-up's result. */
async function buildBase(project: Project, tree: string, sha: string, signal: AbortSignal): Promise<Ran | undefined> {
  const paths = (await filesAt(project.mirror, sha)).keys();
  if (!paths.some((path) => path.endsWith("go.mod") || path.endsWith("Cargo.toml"))) return;
  const { key } = await setupKey(project, sha);
  const own = readSetupOutput(project, tree);
  if (own?.key === key && own.isBuilt) return;
  const tip = await project.mirror.tip();
  const [base, command] = await Promise.all([setupKey(project, tip), buildCommand(project, tip)]);
  if (!command || base.key !== key) return;

  const setup = await cleanTree(project, tree, tip, signal);
  if (setup && setup.exitCode !== 0) return;
  const [folder, tracked] = [project.paths.tree(tree), trackedIn(base.files)];
  const [made, before] = [readSetupOutput(project, tree) as SetupOutput, await stampUntracked(folder, tracked)];
  // A base that does not build is for the tests to report.
  await runIn(shellFor(project, tree, "checks"), command, { timeout: project.profile.checks.timeout, signal });
  signal.throwIfAborted();
  const after = Object.entries(await stampUntracked(folder, tracked));
  const stamps = Object.fromEntries(after.filter(([path]) => path in made.stamps || !(path in before)));
  await saveBuild(project, tree, Object.keys(stamps));
  writeSetupOutput(project, tree, { key, stamps, isBuilt: true });
  return setup;
}

/** The test command's calls of a compiler, each with the flag that stops it before the tests run. */
async function buildCommand(project: Project, sha: string): Promise<string | undefined> {
  const commands = (await expand({ project, sha }, project.profile.checks.test)).map((words) => words.join(" "));
  const builds = commands.map((command) => {
    const runner = Object.values(runners).find(({ call, buildsOnly }) => buildsOnly && call.test(command));
    return runner && command.replace(runner.call, `$& ${runner.buildsOnly}`);
  });
  if (!builds.some(Boolean)) return undefined;
  return commands.flatMap((command, at) => builds[at] ?? (/^(cd|export) /.test(command) ? command : [])).join("\n");
}
