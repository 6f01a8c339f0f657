import { rmSync } from "node:fs";
import { messageOf, Refusal } from "../errors.ts";
import type { Project } from "../project.ts";
import { runIn } from "./run.ts";
import { jailKind, jails, shellFor } from "./shell.ts";

/** Starts the jail once and checks that it hides the mirror's files. If not, throws an error that names the fix. */
export async function proveJail(project: Project): Promise<string> {
  const kind = jailKind(project.profile);
  if (kind === "off") return "off, by jail.kind: workers' commands run as you";
  let fault: string;
  try {
    const ran = await runIn(shellFor(project, "jail", "git"), 'touch proof && test ! -e "$1/HEAD"', {
      args: [project.mirror.folder],
      timeout: 60_000,
    });
    if (ran.exitCode === 0) return `${kind} starts, and hides the state folder`;
    fault = ran.output.trim() || "it does not hide the state folder";
  } catch (error) {
    fault = messageOf(error);
  } finally {
    rmSync(project.paths.tree("jail"), { recursive: true, force: true });
  }
  throw new Refusal(
    `The jail, ${kind}, cannot start: ${fault}\n${jails[kind].fix}\nTo let workers run as you with no jail, set jail.kind = "off".`,
  );
}
