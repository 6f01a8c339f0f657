import { simpleGit } from "simple-git";
import { messageOf, Outage, Refusal } from "../errors.ts";

/** `okay` lists the exit codes, besides 0, that are not failures. */
export type GitOptions = { input?: string; env?: Record<string, string>; okay?: number[]; signal?: AbortSignal };
export type Git = (args: string[], options?: GitOptions) => Promise<string>;

/** Variables that say how to reach a remote are passed on. Other `GIT_*` variables could point git at the wrong repository. */
const transport = /^GIT_(SSH|SSL|ASKPASS|PROXY|HTTP|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))|^SSH_ASKPASS/;
const unreachable =
  /could not resolve|failed to connect|couldn't connect|connection (refused|reset|timed out|closed)|network is unreachable|no route to host|timeout|timed out|returned error: (429|5\d\d)|early EOF/i;

/** Git in a repository that no worker can write to. It runs no hook, never prompts and never prunes. */
export function gitIn(folder: string, access: Record<string, string> = {}): Git {
  return async (args, { input, env, okay = [], signal } = {}) => {
    const inherited = Object.entries(process.env).filter(
      ([name]) => transport.test(name) || !/^(GIT_|(EDITOR|VISUAL|PAGER|PREFIX)$)/i.test(name),
    );
    const variables = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", LC_ALL: "C", ...access, ...env };
    const git = simpleGit({
      baseDir: folder,
      abort: signal,
      config: [
        "core.hooksPath=/dev/null",
        "core.fsmonitor=false",
        "core.quotePath=false",
        "gc.auto=0",
        "maintenance.auto=false",
      ],
      allowConfig: ["*"],
      allowEnvironment: Object.keys(variables),
      timeout: { block: 300_000 },
      input: () => input,
      // By default simple-git treats a failure with nothing on stderr as a success.
      errors(error, { exitCode, stdErr, stdOut }) {
        if (exitCode === 0 || okay.includes(exitCode)) return undefined;
        const output = Buffer.concat([...stdErr, ...stdOut]).toString();
        return Buffer.from(output.trim() || (error ? messageOf(error) : `exit ${exitCode}`));
      },
    });
    // simple-git waits 50 ms after a command that printed nothing. An empty chunk of output prevents that.
    git.outputHandler((_command, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))));
    try {
      return await git.env(variables).raw(args);
    } catch (error) {
      const text = `git ${args[0]}: ${messageOf(error)}`.replaceAll(/(?<=:\/\/)[^/@\s]+@/g, "");
      if (text.includes("spawn git ENOENT")) throw new Refusal("git is not installed. Install it, then try again.");
      const temporary = unreachable.test(text) && !text.includes("rejected");
      throw temporary ? new Outage(text) : new Refusal(text);
    }
  };
}

/** The one line that a git command prints. */
export const line = async (output: Promise<string>): Promise<string> => (await output).trim();

/** The fields that a git command prints with `-z`. */
export const fields = async (output: Promise<string>): Promise<string[]> => (await output).split("\0").filter(Boolean);
