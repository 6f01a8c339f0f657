import { randomUUID } from "node:crypto";
import { closeSync, existsSync, ftruncateSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { buildOutput } from "../ecosystems/table.ts";
import { Refusal } from "../errors.ts";
import { copiedFiles } from "../jail/copies.ts";
import { homeSettings } from "../jail/registries.ts";
import { quote, type RunOptions, runIn } from "../jail/run.ts";
import { shellFor } from "../jail/shell.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import { capped } from "../limits.ts";
import { outsideFilesOf, type Project } from "../project.ts";
import { type Clone, cloneScript } from "./clone.ts";
import { changedFiles, filesAt, oncePerList } from "./files.ts";
import { filtersAt } from "./filters.ts";
import { lfsObject, pointersIn, storeLfs } from "./lfs.ts";
import { addAllFunction, ignorePrograms, submoduleFunctions } from "./scripts.ts";
import { submodulesAt } from "./submodules.ts";

// A worker can plant hooks, filters and monitors in its tree, so git only ever runs there inside the jail.

/** Runs one of our own scripts in a tree, and returns what it prints. */
export async function inTree(
  project: Project,
  tree: string,
  script: string,
  options: RunOptions = {},
): Promise<string> {
  const printed: Buffer[] = [];
  const prelude =
    'set -e; git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c gc.auto=0 -c maintenance.auto=false -c commit.gpgSign=false "$@"; }';
  const ran = await runIn(shellFor(project, tree, "git"), `${prelude}\n${script}`, {
    timeout: 600_000,
    stdout: (data) => printed.push(data),
    ...options,
  });
  if (ran.exitCode !== 0) throw new Refusal(`git failed in the tree ${tree}: ${capped(ran.output.trim(), 2000)}`);
  return Buffer.concat(printed).toString().trim();
}

/** Makes the tree a fresh clone that borrows the mirror's objects, at a commit. Untracked files stay. */
export async function checkOut(project: Project, tree: string, sha: string): Promise<void> {
  await cloneInto(project, tree, sha);
  await copyIn(project, tree, copiedFiles(project));
  await prepareForTools(project, tree, sha);
}

const buildOutputOf = oncePerList((files, workdir: string) => buildOutput([...files.keys()], workdir));

/** Gives a tree the user's registry settings, and has git ignore build output even where the project forgets to. */
async function prepareForTools(project: Project, tree: string, sha: string): Promise<void> {
  const ignored = buildOutputOf(await filesAt(project.mirror, sha), project.profile.workdir);
  const exclude =
    'while IFS= read -r line; do grep -qxF -- "$line" .git/info/exclude || echo "$line" >> .git/info/exclude; done';
  const script = [...(ignored.length > 0 ? [exclude] : []), ...homeSettings(project.paths.state)].join("\n");
  if (script) await inTree(project, tree, script, { input: `${ignored.join("\n")}\n` });
}

/** As `checkOut`, without the files of `jail.copy`. A submodule that is at a worker's own commit is left as it is. */
export async function cloneInto(project: Project, tree: string, sha: string): Promise<void> {
  const script = `${submoduleFunctions}
    remove_untouched() {
      [ "$(git rev-parse HEAD)" = "$(cat .git/pinned)" ] || return 0
      git read-tree --reset -u "$(git hash-object -t tree /dev/null)"; rm -rf .git
    }
    in_submodules remove_untouched 2>/dev/null || true
    excluded=$(cat .git/info/exclude 2>/dev/null || true)
    # A submodule that a worker added keeps its repository in .git/modules.
    if [ -d .git/modules ] && [ ! -L .git ]; then find .git -mindepth 1 -maxdepth 1 ! -name modules -exec rm -rf {} +; else rm -rf .git; fi
    mkdir -p .git/info; printf '%s\\n' "$excluded" > .git/info/exclude
    # With the index of the last checkout, git writes only what differs. So nothing in the tree's home may sway it.
    export GIT_CONFIG_GLOBAL=/dev/null XDG_CONFIG_HOME="$PWD/.git"
    [ ! -f "$1" ] || cp -p "$1" .git/index
    eval "$(cat)"`;
  // The tags alone can be too long for an argument.
  await inTree(project, tree, script, {
    args: [treeFolders(project, tree).index],
    input: await cloneScript(await cloneOf(project, sha)),
  });
}

async function cloneOf(project: Project, sha: string): Promise<Clone> {
  const [submodules, configured] = await Promise.all([submodulesAt(project.mirror, sha), filtersAt(project, sha)]);
  const filters = configured.flatMap(({ name, failure }) => (failure === undefined ? name : []));
  return { repository: project.mirror, sha, submodules, filters };
}

/** Gives a tree a new `.git` at a commit, and leaves its files as they are. What is left of the old one goes to its home. */
export async function rebuildRepository(project: Project, tree: string, sha: string): Promise<void> {
  const input = await cloneScript({ ...(await cloneOf(project, sha)), keepFiles: true });
  const script = `if [ -e .git ] || [ -L .git ]; then mv .git "$(mktemp -d "$HOME/broken-git.XXXXXX")"; fi
    export GIT_CONFIG_GLOBAL=/dev/null XDG_CONFIG_HOME="$PWD/.git"
    eval "$(cat)"`;
  await inTree(project, tree, script, { input });
  await copyIn(project, tree, copiedFiles(project));
  await prepareForTools(project, tree, sha);
}

/** Puts files in a tree, for git to ignore. One that is there already is left untouched, so set-up is not run again. */
export async function copyIn(
  project: Project,
  tree: string,
  files: { path: string; content: string | Buffer }[],
): Promise<void> {
  const script = `if [ -n "$(git --literal-pathspecs ls-files -- "$1")" ]; then echo "jail.copy: git tracks $1" >&2; exit 1; fi
    grep -qxF -- "$2" .git/info/exclude || printf '%s\\n' "$2" >> .git/info/exclude
    cat > .git/copy
    if [ -L "$1" ] || ! cmp -s .git/copy "./$1"; then rm -rf "./$1"; mkdir -p "$(dirname "./$1")"; mv .git/copy "./$1"; fi`;
  for (const { path, content } of files) {
    const pattern = `/${path.replaceAll(/[\\*?[]/g, String.raw`\$&`)}`;
    await inTree(project, tree, script, { args: [path, pattern], input: content });
  }
}

/** The size of a pack with no objects: a header and a checksum. */
const emptyPack = 32;

/** The subject of the commit that `takeWork` makes. */
export const uncommitted = "Uncommitted work";

/**
 * Commits what a tree has left uncommitted, and copies its new commits into the mirror. Returns its head. If the script
 * `first` fails, nothing is touched.
 */
export async function takeWork(project: Project, tree: string, known: string[], first = ""): Promise<string> {
  const { git, folder } = project.mirror;
  const copies = project.profile.jail.copy.map((path) => quote(path)).join(" ");
  const outside = outsideFilesOf(project)?.folder(project.profile);
  const script = `${first}
    ${addAllFunction}
    rm -f .git/index.lock
    ${ignorePrograms}
    add_all
    ${outside ? `[ ! -d ${outside} ] || git add --force ${outside}` : ""}
    ${copies && `git --literal-pathspecs rm --quiet -r --force --cached --ignore-unmatch -- ${copies}`}
    git diff --cached --quiet || git commit --quiet --no-verify --no-status --message "${uncommitted}" >/dev/null
    git pack-objects --quiet --revs --window=0 --stdout
    git rev-parse HEAD`;
  // Git sees a pack only once it has an index.
  const pack = join(folder, `objects/pack/pack-${randomUUID()}.pack`);
  const fd = openSync(pack, "w+");
  let size = 0;
  try {
    const input = `${["HEAD", "--not", ...known].join("\n")}\n`;
    await inTree(project, tree, script, { input, stdout: (data) => void (size += writeSync(fd, data)) });
    const lastLine = Buffer.alloc((known[0] as string).length + 1);
    size -= readSync(fd, lastLine, { position: Math.max(0, size - lastLine.length) });
    ftruncateSync(fd, size);
    const head = /^[0-9a-f]+(?=\n$)/.exec(lastLine.toString())?.[0];
    if (!head) throw new Refusal(`git names no commit in the tree ${tree}`);
    // The tree is untrusted, so the mirror verifies every object, and that nothing they refer to is missing.
    if (size > emptyPack) await git(["index-pack", "--strict", pack]);
    await takeLfsObjects(project, tree, known[0] as string, head);
    return head;
  } finally {
    closeSync(fd);
    if (!existsSync(pack.replace(/pack$/, "idx"))) rmSync(pack);
  }
}

/** Copies the content of a change's new LFS pointers into the mirror's store, if it is what the pointer says. */
async function takeLfsObjects(project: Project, tree: string, base: string, head: string): Promise<void> {
  const { mirror } = project;
  if (!existsSync(join(treeFolders(project, tree).work, ".git/lfs"))) return;
  for (const { oid, size } of (await pointersIn(mirror, await changedFiles(mirror, base, head))).values()) {
    if (existsSync(lfsObject(mirror.folder, oid))) continue;
    const args = [lfsObject(".git", oid), String(size)];
    await storeLfs(mirror.folder, oid, (stdout) =>
      inTree(project, tree, '[ ! -f "$1" ] || head -c "$2" "$1"', { args, stdout }),
    );
  }
}
