import { realpathSync, statSync } from "node:fs";
import picomatch from "picomatch";
import { installInputs } from "../ecosystems/table.ts";
import { Outage } from "../errors.ts";
import { type Files, oncePerList } from "../git/files.ts";
import type { Mirror } from "../git/mirror.ts";
import { filesInTree } from "../git/submodules.ts";
import { copiedFiles } from "../jail/copies.ts";
import { networkOf } from "../jail/hosts.ts";
import { findProgram, isWithin } from "../jail/jail.ts";
import { type Ran, runIn } from "../jail/run.ts";
import { namedVariables, shellFor } from "../jail/shell.ts";
import { shortHash } from "../paths.ts";
import { outsideFilesOf, type Project } from "../project.ts";

const buildsNothing = /: *"(husky( install)?|lefthook install|simple-git-hooks|patch-package)"$/;

const offline =
  /EAI_AGAIN|ENETUNREACH|Temporary failure in name resolution|Name or service not known|nodename nor servname|Network is unreachable|Could not resolve host|ENOTFOUND/;

export const matcher = (globs: string[]): ((path: string) => boolean) => picomatch(globs, { dot: true });

/** A commit's files, and a key that changes whenever set-up could give another result. */
export async function setupKey(project: Project, sha: string): Promise<{ key: string; files: Files }> {
  const { profile, mirror } = project;
  const { setup = "", setup_inputs } = profile.checks;
  const files = await filesInTree(mirror, sha);
  const globs =
    setup_inputs.length > 0
      ? setup_inputs
      : (await onlyInstalls(mirror, sha, setup))
        ? setup.split("&&").flatMap((part) => installInputs(part) ?? [])
        : ["**"];
  const inputs = setup ? inputsAmong(files, globs, profile.workdir, outsideFilesOf(project)?.folder(profile)) : [];
  const copies = copiedFiles(project).map(({ path, content }) => `${path} ${content.toString("base64")}`);
  // Native packages are built for one version of their runtime.
  const runtimes = ["node", "python3", "ruby"].flatMap((name) => findProgram(name) ?? []).map(versionOf);
  const settings = JSON.stringify([profile.workdir, namedVariables(profile), profile.checks.teardown, runtimes]);
  // An install can pass without an optional package whose host was refused.
  const { hosts = [] } = networkOf(profile, "setup");
  return { key: shortHash([setup, settings, ...inputs, ...copies, ...hosts].join("\n")), files };
}

/** The files that match the globs. The checks run without those in the folder from `outside` the repository. */
const inputsAmong = oncePerList((files, globs: string[], workdir: string, outside?: string): string[] => {
  const matches = matcher(globs);
  const isListed = (path: string): boolean =>
    matches(path) || (path.startsWith(`${workdir}/`) && matches(path.slice(workdir.length + 1)));
  const inputs = files.entries().filter(([path]) => isListed(path) && !(outside && isWithin(path, outside)));
  return Array.from(inputs, ([path, { mode, id }]) => `${mode} ${id} ${path}`);
});

const versionOf = (program: string): string => `${realpathSync(program)} ${statSync(program).size}`;

/** Whether set-up only installs dependencies, so that its result does not depend on the project's source. */
async function onlyInstalls({ git }: Mirror, sha: string, setup: string): Promise<boolean> {
  // Installing the project itself copies its source, unless the install is editable.
  const installs = (part: string): boolean =>
    /^mkdir [\w./ -]+$/.test(part.trim()) ||
    (installInputs(part) !== undefined && !/(?<!-e) ['"]?\.(\[|['"]?\s*$)/.test(part));
  if (!setup.split("&&").every(installs)) return false;
  if (!/\b(p?npm|yarn|bun)\b/.test(setup) || setup.includes("--ignore-scripts")) return true;
  // An install runs the project's own scripts, which often build it.
  const scripts = '"(prepare|(pre|post)?install)" *: *"[^"]*"';
  const found = await git(["grep", "-hoE", scripts, sha, "--", "*package.json"], { okay: [1] });
  return found.split("\n").every((script) => !script || buildsNothing.test(script));
}

export async function runSetup(project: Project, tree: string, signal?: AbortSignal): Promise<Ran | undefined> {
  const { setup, timeout } = project.profile.checks;
  const ran = setup ? await runIn(shellFor(project, tree, "setup"), setup, { timeout, signal }) : undefined;
  if (!ran || ran.exitCode === 0 || ran.limit) return ran;
  const { network, hosts } = networkOf(project.profile, "setup");
  // With a list of hosts, a program that ignores the proxy never finds one, so only the proxy can tell of an outage.
  const evidence = hosts && project.profile.jail.kind !== "off" ? (ran.unresolved ?? []).join(" ") : ran.output;
  const symptom = network && evidence.match(offline)?.[0];
  if (symptom) throw new Outage(`set-up cannot reach the network (${symptom})`);
  return ran;
}

export async function runTeardown(project: Project, tree: string): Promise<void> {
  const { teardown, timeout } = project.profile.checks;
  if (teardown) await runIn(shellFor(project, tree, "setup"), teardown, { timeout });
}
