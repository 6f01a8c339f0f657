import { rmSync } from "node:fs";
import { messageOf, Refusal } from "../errors.ts";
import type { Project } from "../project.ts";
import { runIn } from "./run.ts";
import { jailKind, jails, limitsOf, shellFor } from "./shell.ts";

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

/** For `doctor`: starts a coder's command under the list of hosts and the limits, and says how each is held. */
export function confinementProofs(project: Project): Record<string, () => Promise<string>> {
  const { kind, hosts, role_hosts = {} } = project.profile.jail;
  const { limits, scope } = limitsOf(project);
  async function starts(): Promise<void> {
    // It has to last until the limits are first looked at.
    const ran = await runIn(shellFor(project, "jail", "coder"), limits ? "sleep 0.3" : "true", { timeout: 60_000 });
    rmSync(project.paths.tree("jail"), { recursive: true, force: true });
    if (ran.exitCode !== 0) throw new Refusal(`even an idle command fails: ${ran.output.trim()}`);
  }
  const proofs: Record<string, () => Promise<string>> = {};
  if (hosts || Object.keys(role_hosts).length > 0) {
    proofs.hosts = async () => {
      if (kind === "off") return "not enforced, since the jail is off";
      if (!limits) await starts();
      const own = Object.entries(role_hosts).map(([role, list]) => `${role}: ${list.join(", ") || "none"}`);
      return [hosts ? hosts.join(", ") || "none" : "any", ...own].join("; ");
    };
  }
  if (limits) {
    proofs.limits = async () => {
      await starts();
      const { memory_mb, processes } = limits;
      const amounts = [memory_mb && `${memory_mb} MB`, processes && `${processes} processes`].filter(Boolean);
      const means = scope
        ? "by a cgroup"
        : "by measuring it ten times a second, since systemd gives you no cgroup here";
      return `${amounts.join(" and ")} for each command, held ${means}`;
    };
  }
  return proofs;
}
