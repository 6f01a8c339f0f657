import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { stringify } from "smol-toml";
import { ask } from "../../src/api/socket.ts";
import { serveModel } from "../../src/demo/model.ts";
import { packageFile, pathsIn } from "../../src/paths.ts";
import { honest, sampleFiles } from "./scripts.ts";

export const key = "made-up-key-0123456789abcdef";

export const newFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "pipeline-test-")));
export const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

export const jsonLines = (file) =>
  (existsSync(file) ? readFileSync(file, "utf8") : "")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

const merged = (base, more) =>
  Object.fromEntries(
    Object.entries({ ...base, ...more }).map(([name, value]) => [
      name,
      value?.constructor === Object ? merged(base?.[name], value) : value,
    ]),
  );

/**
 * A repository with a bare remote, a profile, a scripted model and a tmux socket of its own, all gone after `close`.
 * `profile` is merged over a default that lands by itself. The sample project's tests are the scripts in `test/`.
 * With `clone`, the repository is a copy of `clone.repository` as it was at `clone.sha`, in place of `files`.
 */
export async function setUpProject({
  script = honest,
  profile = {},
  files = sampleFiles,
  clone,
  folder = "shop",
  env: more = {},
} = {}) {
  const scratch = newFolder();
  const [root, remote, home] = [join(scratch, folder), join(scratch, "remote.git"), join(scratch, "home")];
  const paths = pathsIn(join(root, "pipeline.toml"), join(scratch, "state"));
  const socket = randomUUID().slice(0, 8);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: "C.UTF-8",
    TMUX_TMPDIR: scratch,
    XDG_CACHE_HOME: packageFile("node_modules/.cache"),
    PIPELINE_STATE_DIR: paths.state,
    MADE_UP_KEY: key,
    ...more,
  };
  const options = { cwd: root, env, extendEnv: false };
  const asks = [];
  const model = await serveModel((asked) => {
    asks.push(asked);
    return script(asked);
  });

  const cost = { input: 10, output: 100 };
  const defaults = {
    project: { name: "shop" },
    checks: { test: 'for test in test/*.sh; do sh -e "$test" || exit 1; done', test_files: ["test/**"] },
    roles: { coder: ["scripted/coder"], reviewer: ["scripted/reviewer"] },
    providers: {
      scripted: {
        base_url: model.url,
        api: "anthropic-messages",
        key_env: "MADE_UP_KEY",
        models: ["coder", "reviewer", "spare"].map((id) => ({ id, cost })),
      },
    },
    run: { auto_land: true },
    machine: { load: 1000 },
    // Scripts often hold a first reply.
    watchdog: { warm_up: "1ms" },
    tmux: { socket },
  };
  const configure = (changes) => writeFileSync(paths.profile, stringify(merged(merged(defaults, profile), changes)));
  const git = (...args) => execaSync("git", args, options).stdout;
  const commit = (changes, message = "Change files") => {
    writeFiles(root, changes);
    git("add", "--force", ...Object.keys(changes));
    git("commit", "--quiet", "--message", message);
  };
  writeFiles(home, {
    ".gitconfig": "[user]\nname = maintainer\nemail = maintainer@localhost\n[init]\ndefaultBranch = main\n",
  });
  mkdirSync(root, { recursive: true });
  if (clone) {
    git("clone", "--quiet", "--shared", "--no-checkout", "--origin=source", "--", clone.repository, ".");
    git("checkout", "--quiet", "-B", "main", clone.sha);
    git("remote", "remove", "source");
  } else {
    git("init", "--quiet");
    commit(files, "Start");
  }
  git("clone", "--quiet", "--bare", "--single-branch", "--no-tags", ".", remote);
  git("remote", "add", "origin", remote);
  configure({});

  const started = [];
  /** Starts the built command. The promise never rejects, and has the process's `pid` and `kill`. */
  const run = (args, { node = [], ...extra } = {}) => {
    const child = execa(process.execPath, [...node, packageFile("bin/pipeline.js"), ...args], {
      ...options,
      reject: false,
      ...extra,
    });
    started.push(child);
    return child;
  };
  /** Runs the built command, requires exit 0, and gives what it printed. */
  const pipeline = async (...args) => {
    const { exitCode, stdout, stderr } = await run(args);
    if (exitCode !== 0) throw new Error(`pipeline ${args[0]} exited ${exitCode}: ${stderr}`);
    return stdout;
  };
  const tmux = (...args) =>
    execaSync("tmux", ["-u", "-L", socket, ...args], { ...options, cwd: scratch, reject: false }).stdout;
  /** Asks the supervisor directly if one runs, which is cheap enough to poll. */
  const call = (command, input = {}) => ask(paths.socket, command, input);
  const status = () => call("status").catch(async () => JSON.parse(await pipeline("status", "--json")));
  const journal = () => jsonLines(paths.journal);

  return {
    scratch,
    root,
    remote,
    home,
    paths,
    env,
    socket,
    model,
    asks,
    configure,
    git,
    commit,
    run,
    pipeline,
    tmux,
    call,
    status,
    journal,
    async close() {
      await call("down").catch(() => {});
      for (const child of started) child.kill("SIGKILL");
      tmux("kill-server");
      model.close();
      removeFolder(scratch);
    },
    /** Files an issue as a person would, by writing its file. */
    file: (id, text = `# Issue ${id}\n`) => writeFiles(root, { [`.pipeline/issues/${id}.md`]: text }),
    drain: () => pipeline("run", "--until-idle"),
    item: async (id) => (await status()).items.find((item) => item.id === String(id)),
    worker: async (name) => (await status()).workers.find((worker) => worker.name === name),
    events: (type) => journal().filter((event) => event.type === type),
    /** The entries of a worker's own log. */
    log: (worker) => jsonLines(join(paths.worker(worker), "session.jsonl")),
    /** The subjects of the commits that the remote's base has beyond its default branch, oldest first. */
    landed: () =>
      git("-C", remote, "log", "--reverse", "--format=%s", "--ignore-missing", "integration", "^main")
        .split("\n")
        .filter(Boolean),
  };
}
