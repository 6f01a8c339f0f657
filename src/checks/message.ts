import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { Refusal } from "../errors.ts";
import { hooksFolder } from "../git/config.ts";
import { type Files, fileAt, filesAt } from "../git/files.ts";
import { messageAt } from "../git/git.ts";
import { quote, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { Project } from "../project.ts";
import { cleanTree, removeTree } from "./clean-tree.ts";
import { excerpt } from "./excerpt.ts";
import { type Outcome, skipped } from "./one-check.ts";

/** What judges messages. Its `script` starts at the root of a tree, and has the message in the file `$message`. */
type MessageRule = { name: string; script: string; input?: Buffer };

const tree = "message";
const inTurn = oneAtATime();
const commitlintFile = /^(commitlint\.config\.[cm]?[jt]s|\.commitlintrc(\.(json|ya?ml|[cm]?[jt]s))?)$/;
/** What a shell exits with if a program is missing, or cannot be started. */
const cannotRun = [126, 127];

/** Has the maintainer's hook or commitlint judge a commit's message, in a jailed tree of the base. Without either, nothing. */
export async function checkMessage(project: Project, sha: string, signal?: AbortSignal): Promise<Outcome | undefined> {
  const { mirror, profile, paths } = project;
  const base = await mirror.tip();
  const rule = await messageRule(project, base);
  if (!rule) return undefined;
  const message = `${(await messageAt(mirror.git, sha)).trim()}\n`;
  const script = `PATH="$PWD/node_modules/.bin:$PATH"; cd "$(git rev-parse --show-toplevel)" || exit 127
    PATH="$PWD/node_modules/.bin:$PATH"; message="$PWD/.git/COMMIT_EDITMSG"; printf %s "$1" > "$message"
    ${rule.script}`;
  const ran = await inTurn(async () => {
    const setup = await cleanTree(project, tree, base, signal);
    if (setup && setup.exitCode !== 0)
      throw new Refusal(`set-up fails on the base, so ${rule.name} cannot check the message:\n\n${excerpt(setup)}`);
    const options = { args: [message], input: rule.input, timeout: profile.checks.timeout, signal };
    return runIn(shellFor(project, tree, "checks"), script, options);
  }, paths.state);
  const { exitCode, ms, output } = ran;
  if (exitCode === 0) return { result: "green", ms, output, note: null };
  // No wording would mend that, so it is shown to the person and not sent to the coder.
  if (cannotRun.includes(exitCode ?? 0))
    return { ...skipped(`${rule.name} cannot run in the jail: ${output.trim().slice(-200)}`), output };
  const failure = `${rule.name} refuses the commit's message:\n\n${excerpt(ran)}\n\nThe message was:\n\n${message}`;
  return { result: "red", ms, output, note: null, failure };
}

/** For `doctor`: tries the rule on the base's last message, which it need not take. */
export async function proveMessageCheck(
  project: Project,
  { name }: MessageRule,
  tip: string,
  signal: AbortSignal,
): Promise<string> {
  const outcome = await checkMessage(project, tip, signal).finally(() => removeTree(project, tree));
  if (outcome?.result === "skipped")
    throw new Refusal(`${outcome.note}\nHave checks.setup install it, or set commit.check = false.`);
  return `${name} checks each one, and ${outcome?.failure ? "refuses" : "takes"} the base's last`;
}

/** The hook that the maintainer's own commits run or, failing that, what the base configures. */
export async function messageRule(project: Project, base: string): Promise<MessageRule | undefined> {
  if (!project.profile.commit.check) return undefined;
  const files = await filesAt(project.mirror, base);
  return husky(files) ?? ownHook(project, files) ?? (await commitlint(project, base, files));
}

/** Older hooks of husky begin by loading a file that only its installer makes. */
function husky(files: Files): MessageRule | undefined {
  const script = `[ -e .husky/_/husky.sh ] || { mkdir -p .husky/_; : > .husky/_/husky.sh; }
    sh -e .husky/commit-msg "$message"`;
  return files.has(".husky/commit-msg") ? { name: ".husky/commit-msg", script } : undefined;
}

function ownHook({ mirror }: Project, files: Files): MessageRule | undefined {
  const folder = hooksFolder(mirror);
  const file = folder && join(folder, "commit-msg");
  if (!file) return undefined;
  const path = relative(mirror.remote.checkout as string, existsSync(file) ? realpathSync(file) : file);
  const name = "the commit-msg hook";
  // As for git, a hook that is not executable is off.
  if (files.has(path))
    return files.get(path)?.mode === "100755" ? { name, script: `${quote(`./${path}`)} "$message"` } : undefined;
  if (!existsSync(file) || !(statSync(file).mode & 0o100)) return undefined;
  // Husky's stub only starts the hook that the base would have.
  if (path.startsWith(".husky/_/")) return undefined;
  const script = `mkdir -p .git/hooks; cat > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg
    .git/hooks/commit-msg "$message"`;
  return { name, script, input: readFileSync(file) };
}

async function commitlint({ mirror, profile }: Project, base: string, files: Files): Promise<MessageRule | undefined> {
  for (const folder of new Set([profile.workdir, "."])) {
    const manifest = posix.join(folder, "package.json");
    const isConfigured =
      files.keys().some((path) => commitlintFile.test(posix.basename(path)) && posix.dirname(path) === folder) ||
      (files.has(manifest) && /"commitlint"\s*:\s*\{/.test((await fileAt(mirror, base, manifest)) ?? ""));
    if (isConfigured) return { name: "commitlint", script: `cd ${quote(folder)} && commitlint < "$message"` };
  }
  return undefined;
}
