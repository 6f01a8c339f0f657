import { globSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { parse, type TomlTable } from "smol-toml";
import { gitIn } from "../../../src/git/git.ts";
import { quote } from "../../../src/jail/run.ts";
import type { PastCommit } from "../../../src/trial/commits.ts";
import { newFolder, removeFolder, setUpProject } from "../../support/sample.ts";
import { bash, coding, done } from "../../support/scripts.ts";
import { timed, until } from "../support/measure.ts";

/** `ms` runs from filing to landing, and `checksMs` is the part of it that the project's own check commands took. */
export type Replayed = {
  commit: PastCommit;
  outcome: "landed" | "held" | "refused" | "base red";
  why: string;
  bareMs: number;
  ms?: number;
  checksMs?: number;
  proofMs?: number;
  /** The time of each kind of effect. Effects can overlap. */
  effectsMs?: Record<string, number>;
};

/** The home is a scratch one, so these say where toolchains and registries are. */
const toolSettings = {
  RUSTUP_HOME: join(homedir(), ".rustup"),
  NPM_CONFIG_USERCONFIG: join(homedir(), ".npmrc"),
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /(_proxy|_registry|_index_url|_find_links|_certs?)$|^(RUSTUP_HOME|JAVA_HOME|GOPROXY|SSL_CERT_\w+)$/i.test(name),
    ),
  ),
};

/** Files each commit as an issue in a scratch copy of the repository, one at a time, and yields what became of it. */
export async function* replay(repository: string, commits: PastCommit[], profile?: string): AsyncGenerator<Replayed> {
  await using cleanup = new AsyncDisposableStack();
  const patches = cleanup.adopt(newFolder(), removeFolder);
  const patch = join(patches, "change.patch");
  // Through an index of its own, so that no attribute or line ending comes between the patch and the blobs.
  const apply = `tree=$(export GIT_INDEX_FILE=.git/replay; git read-tree HEAD &&
    git apply --cached --whitespace=nowarn ${quote(patch)} && git write-tree) && git read-tree -u --reset "$tree"`;
  const project = await setUpProject({
    clone: { repository, sha: commits[0].parent },
    script: coding(() => ({ calls: [bash(apply), done("Applied the commit.")] })),
    env: toolSettings,
  });
  cleanup.defer(() => project.close());
  // The supervisor and its workers would outlive a Ctrl-C or a `kill`.
  for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 }))
    process.once(signal, () => void cleanup.disposeAsync().finally(() => process.exit(code)));

  const { checks, jail = {} } = parse(profile ?? (await initProfile(project))) as Record<string, TomlTable>;
  if (!checks?.test) throw new Error("The profile has no checks.test. Give one that has, with --profile.");
  project.configure({
    checks: { test_files: [], ...checks },
    jail: { ...jail, readable: [...((jail.readable ?? []) as string[]), patches] },
    run: { retries: 0 },
    budget: { daily_usd: 1e6 },
  });
  const bareMs = await bareTestTime(project, checks);
  await project.pipeline("up");
  for (const commit of commits) {
    await writePatch(repository, commit, patch);
    const result = await work(project, commit);
    const differences = catchUp(project, commit);
    const altered = result.ms && differences && { outcome: "refused", why: `it landed, but not whole: ${differences}` };
    yield { commit, bareMs, ...result, ...altered };
  }
}

/** Writes all that a commit changed to a file, with binary files, renames and modes. */
const writePatch = (repository: string, { parent, sha }: PastCommit, file: string): Promise<string> =>
  gitIn(repository)(["diff-tree", "-r", "-p", "-M", "--binary", "--full-index", `--output=${file}`, parent, sha]);

async function initProfile({ paths, pipeline }): Promise<string> {
  rmSync(paths.profile);
  await pipeline("init");
  return readFileSync(paths.profile, "utf8");
}

/** The second run of the tests in the checkout, as its maintainer would make it: with no jail, and warm builds. */
async function bareTestTime({ root, env }, { setup, test }): Promise<number> {
  const run = (command) =>
    execa(command, {
      shell: true,
      cwd: root,
      env: { ...env, GOFLAGS: "-count=1" },
      extendEnv: false,
      stdin: "ignore",
      reject: false,
    });
  const prepared = setup && (await run(setup));
  // With no network, the supervisor would wait for it without end.
  if (prepared?.failed)
    throw new Error(`Set-up fails outside the jail too, so nothing was replayed.\n${prepared.stderr}`);
  await run(test);
  return timed(() => run(test));
}

/** Approves what is held, so that it goes on to land. Abandons what stops. */
async function work(project, { issue }: PastCommit) {
  const filed = Date.now();
  const { id } = await project.call("add", issue);
  let held: string | undefined;
  for (; ; await sleep(200)) {
    const { items, queue } = await project.call("status");
    const item = items.find((other) => other.id === id);
    if (item.status === "closed" && item.landed) break;
    const entry = queue.find((other) => other.item === id && other.kind !== "notice");
    if (entry?.kind === "approval" && !held && entry.text.startsWith("Approve")) {
      held = entry.text.replace(/^Approve \w+\? /, "").split("\n", 1)[0];
      await project.call("approve", { item: id });
    } else if (entry?.kind === "land") {
      held ??= entry.text.split("\n")[2];
      await project.call("approve", { item: id });
    } else if (entry || /^(the base is red|set-up fails on the base)/.test(item.reason)) {
      const why = entry?.text ?? item.reason;
      await abandon(project, id);
      return { outcome: /the base is red|set-up fails on the base/.test(why) ? "base red" : "refused", why };
    }
  }
  const ended = project.events("effect.done").filter(({ at }) => Date.parse(at) >= filed);
  // A run of the whole suite repeats the results that the item had before it.
  const own = (rungs) => (rungs.at(-1)?.name === "whole suite" ? rungs.slice(-1) : rungs);
  const runs = ended.flatMap(({ kind, result }) => (kind === "check" ? own(result.rungs) : []));
  const starts = new Map(project.events("effect.started").map(({ seq, at }) => [`e${seq}`, Date.parse(at)]));
  const effectsMs: Record<string, number> = {};
  for (const { kind, effect, at } of ended)
    effectsMs[kind] = (effectsMs[kind] ?? 0) + Date.parse(at) - (starts.get(effect) as number);
  return {
    effectsMs,
    outcome: held ? "held" : "landed",
    why: held ?? "",
    ms: Date.parse(ended.findLast(({ kind }) => kind === "push-chain").at) - filed,
    checksMs: runs.reduce((sum, { name, ms }) => sum + (name === "ready" ? 0 : ms), effectsMs.gate ?? 0),
    proofMs: runs.reduce(
      (sum, { name, ms }) => sum + (/^(steady|emptied functions|old tests)$/.test(name) ? ms : 0),
      0,
    ),
  };
}

async function abandon({ root, call }, id: string): Promise<void> {
  for (const file of globSync(join(root, `.pipeline/issues/${id}{,-*}.md`))) rmSync(file);
  const isStop = ({ item, options }) => item === id && options.includes("abandon");
  const entry = await until(async () => (await call("status")).queue.find(isStop), 100);
  await call("answer", { question: entry.id, text: "abandon" });
}

/** Makes the base hold the files of the real commit, for the next to start from. Returns those that differed. */
function catchUp({ git, root, remote }, { sha }: PastCommit): string {
  const inRemote = (...args) => git("--git-dir", remote, ...args);
  // A copy of a shallow repository shares no objects with it.
  inRemote("fetch", "--quiet", "--no-tags", root, sha);
  const tip = inRemote(
    "for-each-ref",
    "--count=1",
    "--format=%(objectname)",
    "refs/heads/integration",
    "refs/heads/main",
  );
  const differences = inRemote("diff-tree", "-r", "--name-only", tip, sha);
  if (differences)
    inRemote("update-ref", "refs/heads/integration", inRemote("commit-tree", `${sha}^{tree}`, "-p", tip, "-m", sha));
  return differences.replaceAll("\n", ", ");
}
