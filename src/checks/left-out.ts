import { existsSync, readFileSync, type Stats, statSync } from "node:fs";
import { posix } from "node:path";
import { filesAt, oncePerList } from "../git/files.ts";
import { submoduleFunctions } from "../git/scripts.ts";
import { inTree } from "../git/trees.ts";
import { copiedFiles } from "../jail/copies.ts";
import { writtenList } from "../jail/run.ts";
import { treeFolders } from "../jail/tree-folders.ts";
import type { Project } from "../project.ts";
import { matcher } from "./matcher.ts";
import { above, readSetupOutput, stampOf, stampPaths, walk } from "./stamps.ts";

/** Names that tools alone use. */
const toolOutput = matcher([
  "{node_modules,bower_components,.venv,venv,__pycache__,htmlcov,_build,.build,.eggs,.tox,.nox,.hypothesis,.bundle}",
  "{.next,.nuxt,.svelte-kit,.turbo,.nx,.vite,.yarn,.pnpm-store,.nyc_output,.tap,.gradle,.kotlin,.dart_tool,.terraform}",
  "{.*cache*,.coverage*,.pnp.*,.DS_Store,cmake-build*,test-results,playwright-report,TestResults}",
  "{*.egg-info,coverage.*,junit*.xml,lcov.info,package-lock.json,Cargo.lock,Gemfile.lock,composer.lock}",
  "*.{pyc,pyo,o,a,so,dylib,class,beam,gcda,gcno,profraw,tsbuildinfo,js.map,log,pid}",
]);
/** Names that people give to folders of source too, so they count only at the top of a package. */
const buildFolder = /^(build|dist|out|target|bin|obj|cover|coverage|vendor|deps|tmp|_site)$/;
/** Set-up may make these, and people keep files of their own in them all the same. */
const sharedFolder = /^(out|bin|vendor|deps|tmp)$/;
const packageFile =
  /^(package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|.*\.\w\wproj|Gemfile|composer\.json|mix\.exs|CMakeLists\.txt|Makefile)$/;

const most = { listed: 100, inFolder: 20, excluded: 1000 };

/**
 * What a tree holds that git ignores, and that neither set-up nor an ordinary build made. A folder of many such files
 * is listed as one, with a slash. A file from the `write` or `edit` tool counts wherever it is.
 */
export async function leftOut(project: Project, tree: string, sha: string): Promise<string[]> {
  const folder = project.paths.tree(tree);
  const script = `git ls-files -z --others --ignored --exclude-standard --directory; printf '\\n\\0'
    [ ! -f ${writtenList} ] || head -c 1000000 ${writtenList}`;
  const [ignored = [], written = []] = (await inTree(project, tree, script)).split("\n\0").map(fieldsOf);
  if (ignored.length === 0 && written.length === 0) return [];
  const isOutput = await buildOutputMatcher(project, tree, sha);
  const isGiven = setupFileMatcher(project, tree);
  // Git also names a folder that merely holds nothing but ignored files, and then those files.
  const tops = new Set(ignored.map((path) => posix.join("work", path, ".")));
  const found = new Set<string>();
  for (const top of [...tops].filter((path) => !above(path).some((parent) => tops.has(parent)))) {
    const files: string[] = [];
    await walk(folder, [top], new Map(), (path, stats) => {
      if (!stats || [path, ...(path === top ? above(top) : [])].some(isOutput)) return false;
      if (!stats.isDirectory() && !isGiven(path, stats)) files.push(path);
      return true;
    });
    for (const path of files.length > most.inFolder ? [`${top}/`] : files) found.add(path);
  }
  const byHand = written
    .map((path) => posix.relative(folder, path))
    .filter((path) => [path, ...above(path)].some((each) => tops.has(each)));
  const listed = new Set([...Object.keys(await stampPaths(folder, byHand)), ...found]);
  return [...listed].slice(0, most.listed).map(inWork).sort();
}

/**
 * Has git ignore what set-up made or changed in a coder's tree, even where the project forgets to. It names files and
 * not their folders, so that what the coder adds beside them is committed. Unless the tree `hasWork`, every untracked
 * file is set-up's.
 */
export async function excludeSetupOutput(
  project: Project,
  tree: string,
  sha: string,
  { hasWork = false } = {},
): Promise<void> {
  const { stamps = {} } = readSetupOutput(project, tree) ?? {};
  const script = `${submoduleFunctions}
    exclude_all() { git ls-files --others --exclude-standard --directory | sed 's|^|/|' >> .git/info/exclude; }
    ${hasWork ? "" : "in_submodules exclude_all"}
    git ls-files -z --others --exclude-standard`;
  const untracked = fieldsOf(await inTree(project, tree, script));
  const files = untracked.filter((file) => !hasWork || `work/${file}` in stamps);
  if (files.length === 0) return;
  const isOutput = await buildOutputMatcher(project, tree, sha);
  const isOnlyOutput = (path: string): boolean => isOutput(path) && !sharedFolder.test(posix.basename(path));
  const madeFolders = (file: string): string[] => above(file).filter((path) => path in stamps);
  const paths = files.map((file) => `work/${file}`);
  const byTop = Map.groupBy(paths, (file) => madeFolders(file)[0] ?? file);
  const excluded = [...byTop].flatMap(([top, inside]) =>
    inside.length > most.excluded ? top : inside.map((file) => madeFolders(file).find(isOnlyOutput) ?? file),
  );
  const input = [...new Set(excluded)]
    .map(
      (path) =>
        `/${inWork(path)
          .replaceAll(/[\\*?[ ]/g, String.raw`\$&`)
          .replaceAll(/[\r\n]/g, "?")}\n`,
    )
    .join("");
  await inTree(project, tree, "cat >> .git/info/exclude", { input });
}

const packageFolders = oncePerList((files): string[] =>
  [...files.keys()].filter((file) => packageFile.test(posix.basename(file))).map((file) => posix.dirname(file)),
);

/** Makes a test of whether a path is, by its name or by a marker in it, a cache or the output of a build. */
async function buildOutputMatcher(project: Project, tree: string, sha: string): Promise<(path: string) => boolean> {
  const packages = new Set([".", project.profile.workdir, ...packageFolders(await filesAt(project.mirror, sha))]);
  const has = (path: string, name: string): boolean => existsSync(`${project.paths.tree(tree)}/${path}/${name}`);
  return (path) =>
    toolOutput(posix.basename(path)) ||
    (buildFolder.test(posix.basename(path)) && packages.has(posix.dirname(inWork(path)))) ||
    has(path, "pyvenv.cfg") ||
    has(path, "CACHEDIR.TAG");
}

/** Makes a test of whether a file is as set-up or `jail.copy` left it. */
function setupFileMatcher(project: Project, tree: string): (path: string, stats: Stats) => boolean {
  const made = readSetupOutput(project, tree);
  const copies = new Map(copiedFiles(project).map(({ path, content }) => [`work/${path}`, content]));
  // 0.1.0 kept no stamps for a coder's tree, but wrote its record once set-up was done.
  const setUpAt = statSync(treeFolders(project, tree).record, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (path, stats) =>
    (made ? made.stamps[path] === stampOf(stats) : stats.ctimeMs <= setUpAt) ||
    (stats.isFile() && copies.get(path)?.equals(readFileSync(`${project.paths.tree(tree)}/${path}`)) === true);
}

const inWork = (path: string): string => path.slice("work/".length);

const fieldsOf = (text: string): string[] => text.split("\0").filter(Boolean);
