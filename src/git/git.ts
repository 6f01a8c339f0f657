import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { SimpleGit } from "simple-git";
import { messageOf, Outage, Refusal } from "../errors.ts";

type Variables = Record<string, string>;

/** `okay` lists the exit codes, besides 0, that are not failures. */
export type GitOptions = {
  input?: string;
  env?: Variables;
  okay?: number[];
  signal?: AbortSignal;
  cwd?: string;
};
export type GitCall<Result = string> = (args: string[], options?: GitOptions) => Promise<Result>;

/**
 * simple-git's own methods, and a plain call for the rest. It has none for plumbing such as `ls-tree`. Its `push` adds
 * options after our `--`, and its `log` splits at marks that a commit message may hold.
 */
export type Git = GitCall &
  Record<"revparse" | "show" | "catFile" | "listRemote", GitCall> &
  Record<"init" | "fetch", GitCall<unknown>>;

/** Variables that configure git or its transports are passed on. Other `GIT_*` ones could point it at the wrong repository. */
const transport = /^GIT_(SSH|SSL|ASKPASS|PROXY|HTTP|CURL_FTP|ALLOW_PROTOCOL|EXEC_PATH|CONFIG_(?!PARAMETERS))/;
const unreachable =
  /could not resolve|no such host|failed to connect|couldn't connect|connection (refused|reset|timed out|closed)|network is unreachable|no route to host|timeout (reached|was reached|awaiting|exceeded)|(i\/o|handshake|gateway) time-?out|timed out|returned error: (429|5\d\d)|early EOF/i;

export const ownSettings = [
  "core.hooksPath=/dev/null",
  "core.attributesFile=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** Git in a repository that no worker can write to. `variables` is asked at each call, since a token may be replaced. */
export function gitIn(folder: string, variables: () => Variables = () => ({})): Git {
  const call =
    <Result>(method: (git: SimpleGit, args: string[]) => Promise<Result>, command?: string): GitCall<Result> =>
    async (args, options = {}) => {
      const git = await configured({ cwd: folder, ...options, env: { ...variables(), ...options.env } });
      return method(git, args).catch((error: unknown) => {
        throw explained(error, command ?? args.find((arg) => /^[a-z][a-z-]*$/.test(arg)));
      });
    };
  return Object.assign(
    call((git, args) => git.raw(args)),
    {
      revparse: call((git, args) => git.revparse(args), "rev-parse"),
      show: call((git, args) => git.show(args), "show"),
      catFile: call((git, args) => git.catFile(args), "cat-file"),
      listRemote: call((git, args) => git.listRemote(args), "ls-remote"),
      init: call((git, args) => git.init(args), "init"),
      fetch: call((git, args) => git.fetch(args), "fetch"),
    },
  );
}

/** A git that runs no hook, never prompts and never prunes. */
async function configured({ input, env, okay = [], signal, cwd }: GitOptions): Promise<SimpleGit> {
  // ssh and ssh-keygen ask on the terminal, unless they are made to ask a program. The user may have forced their own.
  const askpass =
    process.env.SSH_ASKPASS_REQUIRE === "force" ? {} : { SSH_ASKPASS_REQUIRE: "force", SSH_ASKPASS: "false" };
  const noPrompts = { ...askpass, GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" };
  const inherited = Object.entries(process.env).filter(
    ([name]) => transport.test(name) || !/^(GIT_|(EDITOR|VISUAL|PAGER|PREFIX)$)/i.test(name),
  );
  const variables = { ...Object.fromEntries(inherited), ...noPrompts, LC_ALL: "C", ...env };
  const { simpleGit } = await import("simple-git");
  const git = simpleGit({
    baseDir: cwd,
    abort: signal,
    config: ownSettings,
    allowConfig: ["*"],
    allowEnvironment: Object.keys(variables),
    timeout: { block: 300_000 },
    // simple-git leaves the input open after an empty string, but not after an empty buffer.
    input: () => (input === "" ? Buffer.alloc(0) : input),
    // By default simple-git treats a failure with nothing on stderr as a success.
    errors(error, { exitCode, stdErr, stdOut }) {
      if (exitCode === 0 || okay.includes(exitCode)) return undefined;
      const output = Buffer.concat([...stdErr, ...stdOut]).toString();
      return Buffer.from(output.trim() || (error ? messageOf(error) : `exit ${exitCode}`));
    },
  });
  // simple-git waits 50 ms after a command that printed nothing. An empty chunk of output prevents that.
  git.outputHandler((_command, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))));
  return git.env(variables);
}

/** The error to throw, without any password that a URL in it holds. */
function explained(error: unknown, command: string | undefined): Refusal {
  const text = `git ${command}: ${messageOf(error)}`.replaceAll(/(?<=:\/\/)[^/@\s]+@/g, "");
  if (text.includes("spawn git ENOENT")) return new Refusal("git is not installed. Install it, then try again.");
  return unreachable.test(text) && !text.includes("rejected") ? new Outage(text) : new Refusal(text);
}

/** Git in a bare repository of ours. It has none of the user's settings, which could change its output, but those given. */
export const bareGit = (folder: string, variables?: () => Variables, cwd = folder): Git =>
  gitIn(cwd, () => ({
    GIT_DIR: folder,
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_ATTR_NOSYSTEM: "1",
    ...variables?.(),
  }));

/** A diff that no setting or attribute can change. */
export const diffTree = ["diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color"];

/** Fetches some refs, with no tags, and leaves no FETCH_HEAD for two fetches to fight over. */
export const fetchRefs = (git: Git, url: string, refs: string[], options?: GitOptions): Promise<unknown> =>
  git.fetch(["--quiet", "--no-tags", "--no-write-fetch-head", "--", url, ...refs], options);

export const messageAt = (git: Git, sha: string): Promise<string> => git(["log", "-1", "--format=%B", sha]);

/** The one line that a git command prints. */
export const line = async (output: Promise<string>): Promise<string> => (await output).trim();

/** The fields that a git command prints with `-z`. */
export const fields = async (output: Promise<string>): Promise<string[]> => (await output).split("\0").filter(Boolean);

/** A killed git leaves its lock files. None can be in use, since only the holder of the state lock runs git here. */
export function removeStaleLocks(folder: string): void {
  for (const file of globSync(["*.lock", "packed-refs.new", "refs/**/*.lock"], { cwd: folder }))
    rmSync(join(folder, file), { force: true });
}
