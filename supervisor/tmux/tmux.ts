import { execa } from "execa";
import type { EffectContext } from "../../src/effects/context.ts";
import { Outage, Refusal } from "../../src/errors.ts";
import { isSecretVariable } from "../../src/profile/keys.ts";
import type { Profile } from "../../src/profile/schema.ts";

/** Runs tmux commands in one call, so that the server does nothing else between them. */
export type Tmux = (...commands: string[][]) => Promise<string>;

export class NoServer extends Refusal {}

export const sessionName = ({ project }: Profile): string =>
  `pipeline-${project.name.replaceAll(/[.:#;$\\\p{C}]/gu, "-")}`;

export const serverFlags = ({ tmux }: Profile): string[] => ["-u", ...(tmux.socket ? ["-L", tmux.socket] : [])];

/** A server keeps the environment of the client that starts it, so keys are left out. */
export const clientEnvironment = (profile: Profile): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^TMUX(_PANE)?$/.test(name) && !isSecretVariable(profile, name)),
  );

export function tmuxFor(profile: Profile): Tmux {
  const options = {
    env: clientEnvironment(profile),
    extendEnv: false,
    cwd: "/",
    timeout: 10_000,
    killSignal: "SIGKILL",
    reject: false,
    stdin: "ignore",
  } as const;
  return async (...commands) => {
    const list = commands.flatMap((command, index) => (index > 0 ? [";", ...command] : command));
    const { failed, timedOut, code, stdout, stderr } = await execa("tmux", [...serverFlags(profile), ...list], options);
    if (!failed) return stdout;
    if (code === "ENOENT") throw new Refusal("tmux is not installed. Install it, then try again.");
    if (timedOut) throw new Outage("tmux does not answer");
    if (/no server running|error connecting to .*\((No such file|Connection refused)|server exited/.test(stderr))
      throw new NoServer(`tmux: ${stderr}`);
    throw new Refusal(`tmux: ${stderr}`);
  };
}

/**
 * A call that timed out may have taken effect or not, so its effect cannot be said to have failed. Nothing is known
 * until tmux answers, and so it is asked again. Meanwhile `status` shows the problem.
 */
export async function untilTmuxAnswers<Result>(
  { inBackground }: Pick<EffectContext, "inBackground">,
  call: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    try {
      const result = await call();
      await inBackground("reaching tmux", () => {});
      return result;
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      await inBackground("reaching tmux", () => Promise.reject(error));
      signal.throwIfAborted();
    }
  }
}
