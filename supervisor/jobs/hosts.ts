import { readFileSync } from "node:fs";
import type { CommandResult } from "../../src/effects/context.ts";
import { Outage } from "../../src/errors.ts";
import { quote } from "../../src/jail/run.ts";
import { treeFolders } from "../../src/jail/tree-folders.ts";
import { shortHash } from "../../src/paths.ts";
import type { Project } from "../../src/project.ts";

const options = ["BatchMode=yes", "ConnectTimeout=30", "ServerAliveInterval=30"].flatMap((option) => ["-o", option]);

export const copyTimeout = 3_600_000;

/** With a terminal there, the remote command is hung up on when ssh is killed. */
export const overSsh = (host: string, command: string, flags = ["-tt"]): string[] => [
  "ssh",
  ...options,
  ...flags,
  host,
  command,
];

/** Commands that work on a host's copy of a tree. The user's ssh agent is never lent to what runs there. */
export type Copy = { send: string[]; run(command: string, env: Record<string, string>): string[]; back: string[] };

export function copyOn(host: string, project: Project, tree: string): Copy {
  const there = `d="\${XDG_CACHE_HOME:-$HOME/.cache}/pipeline/${shortHash(project.paths.state)}/${tree}"`;
  const ssh = (script: string, terminal: string): string[] =>
    overSsh(host, `sh -c ${quote(`${there}; ${script}`)}`, ["-a", terminal]);
  const piped = (script: string): string => ssh(script, "-T").map(quote).join(" ");
  const here = (script: string): string[] => {
    const prelude = `set -eo pipefail; export COPYFILE_DISABLE=1; d=${quote(treeFolders(project, tree).work)}`;
    return ["bash", "-c", `${prelude}; ${script}`];
  };
  const pack = 'tar -C "$d" -cf - .';
  // The old folder goes only once the new one is whole.
  const remove = (folder: string): string => `{ chmod -R u+rwX ${folder} 2>/dev/null; rm -rf ${folder}; }`;
  const unpack = `${remove('"$d.new"')} && mkdir -p "$d.new" && tar -C "$d.new" -xof - && ${remove('"$d"')} && mv "$d.new" "$d"`;
  return {
    send: here(`${pack} | ${piped(unpack)}`),
    back: here(`${piped(pack)} > "$d.tar"; { ${unpack}; } < "$d.tar"; rm "$d.tar"`),
    run(command, env) {
      const variables = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
      // 255 is left to mean that ssh itself failed.
      const script = `cd "$d"/${quote(project.profile.workdir)} || exit 255; ${variables.join(" ")} bash -c ${quote(command)} </dev/null; s=$?; exit $((s == 255 ? 1 : s))`;
      return ssh(script, "-tt");
    },
  };
}

/** Whether a command on a host ended for a reason that says nothing about the command. */
export const wasCutOff = ({ failure, status, timedOut }: CommandResult): boolean =>
  failure !== null && !timedOut && (status === null || status === 255);

export function outageOn(host: string, { failure, log }: CommandResult): Outage {
  const said = log ? readFileSync(log, "utf8").trim().split("\n") : [];
  return new Outage(
    `${host} cannot be used: ${(said.find((row) => row.startsWith("ssh:")) ?? said.at(-1))?.trim() || failure}`,
  );
}
