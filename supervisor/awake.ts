import { execa } from "execa";
import { Refusal } from "../src/errors.ts";
import { plainEnvironment } from "../src/jail/environment.ts";
import { findProgram } from "../src/jail/jail.ts";
import type { Context } from "./context.ts";

const [program, ...flags] =
  process.platform === "darwin"
    ? (["caffeinate", "-i"] as const)
    : (["systemd-inhibit", "--what=idle:sleep", "--who=pipeline", "--why=Agents are at work"] as const);

/** A container or a server with no login manager never sleeps by itself. */
const noManager = /Failed to connect to (system scope )?bus|not been booted with systemd/;

/** Work that is over sooner, such as delivering a message, is not worth starting a process for. */
const briefWork = 500;

/** Holds off idle sleep while `isWorking` is called with true, unless the profile says not to. */
export function keepAwake(context: Context): (isWorking: boolean) => void {
  let release: (() => void) | undefined;
  return (isWorking) => {
    if (!isWorking || !context.project.profile.machine.keep_awake) {
      release?.();
      release = undefined;
    } else if (!release) {
      const timer = setTimeout(() => (release = hold(context)), briefWork);
      release = () => clearTimeout(timer);
    }
  };
}

/** Gives the way to end the hold. */
function hold(context: Context): () => void {
  if (!findProgram(program)) return () => {};
  // `cat` ends with its input, so the hold ends with the supervisor, even one that is killed.
  const holder = execa(program, [...flags, "cat"], { env: plainEnvironment(), extendEnv: false, reject: false });
  void context.inBackground("holding off sleep", async () => {
    const { failed, stderr } = await holder;
    if (failed && stderr && !noManager.test(stderr))
      throw new Refusal(`${stderr}\nTo let the machine sleep, set machine.keep_awake = false.`);
  });
  return () => void holder.stdin.end();
}
