import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { cgroupOf, cgroupOverrun, scopeCommand } from "../cgroup.ts";
import type { Launch } from "../launch.ts";
import type { Limits, Scope } from "../report.ts";
import { quote } from "../run.ts";
import { processesUnder, watchedOverrun } from "./processes.ts";
import type { Reporter } from "./reporter.ts";

const killed = 128 + constants.signals.SIGKILL;

/** Runs a program, kills all of it at a limit, and gives its exit status. */
export async function runLimited(
  words: string[],
  env: NodeJS.ProcessEnv,
  { limits, scope }: Launch,
  own: string,
  reporter: Reporter,
): Promise<number> {
  const { child, ended } = limits && scope ? startInScope(words, env, { ...scope, limits }, own) : start(words, env);
  const killAll = (): void => {
    for (const { pid } of processesUnder(child.pid)) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has ended already.
      }
    }
  };
  process.prependListener("exit", () => child.exitCode === null && child.signalCode === null && killAll());
  if (!limits) return ended;

  let wasHit = false;
  const check = (): void => {
    const cgroup = scope && cgroupOf(child.pid);
    const key = cgroup ? cgroupOverrun(cgroup, limits) : watchedOverrun(child.pid, limits);
    if (!key) return;
    wasHit = true;
    reporter.hit({ key, value: limits[key] ?? 0 });
    killAll();
  };
  const timer = setInterval(check, 100);
  const status = await ended;
  clearInterval(timer);
  if (scope) check();
  return wasHit ? killed : status;
}

type Started = { child: ChildProcess; ended: Promise<number> };

function start([program = "", ...args]: string[], env: NodeJS.ProcessEnv, more: "pipe"[] = []): Started {
  const child = spawn(program, args, { env, stdio: ["inherit", "inherit", "inherit", ...more] });
  const ended = once(child, "exit").then(
    ([code, signal]) => (code as number | null) ?? 128 + constants.signals[signal as NodeJS.Signals],
  );
  return { child, ended };
}

/**
 * A cgroup and its counters go with its last process. So a shell stays in it: it sends the command's status, and waits.
 * The command is in a file, since systemd-run may expand variables in its arguments.
 */
function startInScope(
  words: string[],
  env: NodeJS.ProcessEnv,
  scope: Scope & { limits: Limits },
  own: string,
): Started {
  const script = join(own, "command");
  const lines = [
    // systemd stops the scope when the kernel kills one of its processes.
    "trap : TERM",
    `unset ${Object.keys(scope.env).join(" ")} INVOCATION_ID`,
    `${words.map(quote).join(" ")} 3>&-`,
    "echo $? >&3",
    "trap '' TERM",
    "read -r _ <&3",
  ];
  writeFileSync(script, `${lines.join("\n")}\n`);
  const command = [...scopeCommand(scope.program, scope.limits), "/bin/sh", script];
  const { child, ended } = start(command, { ...env, ...scope.env }, ["pipe"]);
  const sent = once(child.stdio[3] as Duplex, "data").then(([status]) => Number(String(status)));
  return { child, ended: Promise.race([ended, sent]) };
}
