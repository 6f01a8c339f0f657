import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import type * as Library from "@anthropic-ai/sandbox-runtime";
import type { Launch } from "../launch.ts";
import { usersProxy } from "../proxy.ts";
import { quote } from "../run.ts";
import { relayCommand } from "./proxy.ts";
import type { Reporter } from "./reporter.ts";

/** Starts sandbox-runtime, and gives the words that run a command in it. Its own command cannot allow every host. */
export async function inSandboxRuntime(
  launch: Launch,
  command: string[],
  own: string,
  reporter: Reporter,
): Promise<{ words: string[]; end(): Promise<void> }> {
  const { library = "", network, hosts, path, work, home } = launch;
  const temporary = process.platform === "darwin" ? macTemporaryFolder(reporter) : undefined;
  const variables = [`HOME=${home}`, `PATH=${process.env.PATH}`, `TMPDIR=${home}`];
  if (temporary) variables.push(`DIRHELPER_USER_DIR_SUFFIX=${basename(temporary)}`);
  const inside = ["env", ...variables, ...(hosts ? relayCommand(launch) : []), ...command];

  // The library searches its working folder, and keeps its proxy's sockets in the temporary one.
  const shown = join(own, "shown");
  mkdirSync(shown);
  process.chdir(shown);
  Object.assign(process.env, { HOME: shown, TMPDIR: shown, PATH: path });

  const { SandboxManager } = (await import(library)) as typeof Library;
  await SandboxManager.initialize(sandboxSettings(launch, shown, temporary), ({ host, port = 0 }) => {
    if (hosts) reporter.refused(host, port);
    return Promise.resolve(network && !hosts);
  });
  const wrapped = await SandboxManager.wrapWithSandbox(`cd ${quote(work)} && exec ${inside.map(quote).join(" ")}`);
  return { words: ["/bin/sh", "-c", wrapped], end: () => SandboxManager.reset() };
}

export function sandboxSettings(launch: Launch, shown: string, temporary?: string): Library.SandboxRuntimeConfig {
  const { filesystem, network, hosts = [] } = launch;
  const writable = temporary ? [temporary] : [];
  return {
    filesystem: {
      ...filesystem,
      allowRead: [...(filesystem?.allowRead ?? []), shown, ...writable],
      allowWrite: [...(filesystem?.allowWrite ?? []), ...writable],
    } as Library.SandboxRuntimeConfig["filesystem"],
    network: {
      allowedDomains: hosts,
      deniedDomains: [],
      allowLocalBinding: true,
      parentProxy: usersProxy(process.env),
    },
    // These two act on macOS only. The second opens trustd, with which Go and Apple's libraries check certificates.
    allowPty: true,
    enableWeakerNetworkIsolation: network,
  };
}

/**
 * On macOS, `mktemp`, Java and the developer tools ignore TMPDIR, and ask for the user's temporary folder. That holds
 * other programs' files, so the command gets a folder inside it, which DIRHELPER_USER_DIR_SUFFIX makes the answer.
 */
function macTemporaryFolder(reporter: Reporter): string {
  const users = execFileSync("/usr/bin/getconf", ["DARWIN_USER_TEMP_DIR"], { encoding: "utf8" }).trim();
  return reporter.scratchFolder(join(users, "pipeline-jail-"));
}
