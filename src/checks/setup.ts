import { realpathSync, statSync } from "node:fs";
import { Outage, Refusal } from "../errors.ts";
import type { Files } from "../git/files.ts";
import { filesInTree } from "../git/submodules.ts";
import { copiedFiles } from "../jail/copies.ts";
import { networkOf } from "../jail/hosts.ts";
import { findProgram } from "../jail/jail.ts";
import { type Ran, runIn } from "../jail/run.ts";
import { namedVariables, shellFor } from "../jail/shell.ts";
import { shortHash } from "../paths.ts";
import type { Project } from "../project.ts";
import { excerpt } from "./excerpt.ts";
import { setupInputs } from "./setup-inputs.ts";

const offline =
  /EAI_AGAIN|ENETUNREACH|Temporary failure in name resolution|Name or service not known|nodename nor servname|Network is unreachable|Could not resolve host|ENOTFOUND/;

/** A commit's files, and a key that changes whenever set-up could give another result. */
export async function setupKey(project: Project, sha: string): Promise<{ key: string; files: Files }> {
  const { profile, mirror } = project;
  const { setup = "" } = profile.checks;
  const files = await filesInTree(mirror, sha);
  const inputs = [...(setup ? await setupInputs(project, files) : [])].map(
    ([path, { mode, id }]) => `${mode} ${id} ${path}`,
  );
  const copies = copiedFiles(project).map(({ path, content }) => `${path} ${content.toString("base64")}`);
  // Native packages are built for one version of their runtime.
  const runtimes = ["node", "python3", "ruby"].flatMap((name) => findProgram(name) ?? []).map(versionOf);
  const settings = JSON.stringify([profile.workdir, namedVariables(profile), profile.checks.teardown, runtimes]);
  // An install can pass without an optional package whose host was refused.
  const { hosts = [] } = networkOf(profile, "setup");
  return { key: shortHash([setup, settings, ...inputs, ...copies, ...hosts].join("\n")), files };
}

const versionOf = (program: string): string => `${realpathSync(program)} ${statSync(program).size}`;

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
  if (!teardown) return;
  const ran = await runIn(shellFor(project, tree, "setup"), teardown, { timeout });
  await project.inBackground?.("checks.teardown", () => {
    if (ran.exitCode !== 0) throw new Refusal(excerpt(ran));
  });
}
