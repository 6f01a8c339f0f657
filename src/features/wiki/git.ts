import { codeBase, type Tree } from "../../core/evidence.ts";
import { Outage, Refusal } from "../../errors.ts";
import { mergeFrom } from "../../git/changes.ts";
import { commit, repeatableCommit } from "../../git/commits.ts";
import { rewrite } from "../../git/config.ts";
import { fetchRefs, fields, line } from "../../git/git.ts";
import type { Mirror } from "../../git/mirror.ts";
import { send } from "../../git/push.ts";
import { isUrl } from "../../git/remote.ts";
import { pathIn } from "../../profile/load.ts";
import { type Project, untouchedTree } from "../../project.ts";
import type { Wiki } from "./events.ts";
import { inWiki } from "./state.ts";

const bases = "refs/wiki/bases";

/** A tree on the base's tip, with the wiki's pages in their folder. */
export async function treeWithWiki(project: Project, tip: string): Promise<Tree> {
  const { mirror, profile } = project;
  const { dir } = profile.wiki;
  const rows = await entries(mirror, tip);
  if (rows.some((row) => nameOf(row) === dir))
    throw new Refusal(`wiki.dir: the repository has "${dir}" already. Choose another folder for the wiki.`);
  const wiki = (await fetchWiki(project)).tip;
  const pages = await mirror.git.revparse([`${wiki}^{tree}`]);
  const tree = await makeTree(mirror, [...rows, `040000 tree ${pages}\t${dir}`]);
  const base = await commitLike(mirror, tip, tree, tip, `The wiki, at ${wiki}\n`);
  await mirror.git(["update-ref", `${bases}/${base}`, base]);
  return { ...untouchedTree(base), wiki: { dir, tip: wiki }, code: { base: tip, head: null } };
}

/** The commit with the wiki's pages that some work grew from. One such commit does not descend from the last. */
const wikiBaseOf = ({ git }: Mirror, work: string): Promise<string> =>
  line(git(["for-each-ref", "--count=1", "--format=%(objectname)", `--merged=${work}`, bases]));

/** The merge base that git `found` may lack the wiki's folder. A later one is a prerequisite's commit, and is kept. */
export async function baseOf(mirror: Mirror, work: string, found: string): Promise<string> {
  const base = await wikiBaseOf(mirror, work);
  return !base || (await mirror.contains(found, base)) ? found : base;
}

export async function withCode(mirror: Mirror, tree: Tree): Promise<Tree> {
  const { wiki, change } = tree;
  if (!wiki) return tree;
  const base = await withoutPages(mirror, wiki, tree.base);
  const hasCode = change?.files.some((file) => !inWiki(wiki, file));
  const head = change && hasCode ? await commitWithoutPages(mirror, wiki, change.head, base) : null;
  return { ...tree, code: { base, head } };
}

export const codeOnly = async (mirror: Mirror, tree: Tree, sha: string): Promise<string> =>
  tree.wiki ? commitWithoutPages(mirror, tree.wiki, sha, codeBase(tree)) : sha;

/** A tree's base as the repository has it or, if the item is stacked on another, as it will have it. */
async function withoutPages(mirror: Mirror, wiki: Wiki, base: string): Promise<string> {
  const wikiBase = await wikiBaseOf(mirror, base);
  if (!wikiBase) return base;
  const tip = await mirror.git.revparse([`${wikiBase}^`]);
  return base === wikiBase ? tip : commitWithoutPages(mirror, wiki, base, tip);
}

async function commitWithoutPages(mirror: Mirror, { dir }: Wiki, sha: string, parent: string): Promise<string> {
  const rows = (await entries(mirror, sha)).filter((row) => nameOf(row) !== dir);
  return commitLike(mirror, sha, await makeTree(mirror, rows), parent);
}

/** Pushes the pages of a change to the wiki, never by force, and gives their commit. Repeating it changes nothing. */
export async function publishWiki(
  project: Project,
  item: string,
  wiki: Wiki,
  { base, head }: { base: string; head: string },
): Promise<string> {
  const { mirror } = project;
  const folder = (await entries(mirror, head)).find((row) => nameOf(row) === wiki.dir);
  if (!folder?.startsWith("040000"))
    throw new Refusal(`the change removes all of ${wiki.dir}/, so it is not published`);
  // A stacked item's base holds its prerequisite's pages, which are no part of its own change.
  const isStacked = base !== (await wikiBaseOf(mirror, base));
  const parent = isStacked ? await commitLike(mirror, base, `${base}:${wiki.dir}`, wiki.tip) : wiki.tip;
  const pages = await commitLike(mirror, head, `${head}:${wiki.dir}`, parent);
  const kept = `refs/wiki/kept/${item}`;
  await mirror.git(["update-ref", kept, pages]);

  const { branch, tip } = await fetchWiki(project);
  if (await mirror.contains(tip, pages)) return pages;
  let sha = pages;
  if (tip !== parent) {
    const { tree, conflict } = await mergeFrom(project, parent, tip, pages);
    if (conflict) {
      const advice = `In a clone of the wiki, run \`git pull --no-rebase ${mirror.folder} ${kept}\`, resolve, push, and retry.`;
      throw new Refusal(`the change conflicts with the wiki. Its commit is kept. ${advice}\n\n${conflict}`);
    }
    sha = await commit(mirror, tree, [tip, pages], `Merge the pages of #${item}\n`);
  }
  await send(mirror, [{ ref: branch, to: sha }], wikiUrl(project)).catch(async (error: unknown) => {
    throw (await fetchWiki(project)).tip === tip ? error : new Outage("the wiki moved during the push");
  });
  return pages;
}

/** The wiki is read where it is pushed. A forge keeps it beside the repository; other push URLs may have none. */
function wikiUrl({ mirror, profile }: Project): string {
  const { remote } = profile.wiki;
  if (!remote) return mirror.remote.url.replace(/(\.git)?\/?$/, ".wiki.git");
  return rewrite(mirror.config, isUrl(remote) ? remote : pathIn(profile, remote), "push");
}

async function fetchWiki(project: Project): Promise<{ branch: string; tip: string }> {
  const { mirror } = project;
  const url = wikiUrl(project);
  const advice = "Create its first page, or set wiki.remote.";
  const listed = await mirror.git.listRemote(["--symref", "--", url, "HEAD"]).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal(`The wiki cannot be read. ${advice} ${error.message}`) : error;
  });
  const [, branch, tip] = listed.match(/^ref: (\S+)\tHEAD\n(\w+)\tHEAD$/m) ?? [];
  if (!branch || !tip) throw new Refusal(`The wiki is empty. ${advice}`);
  // Into no ref, so that two fetches at once have nothing to fight over.
  await fetchRefs(mirror.git, url, [branch]);
  return { branch, tip };
}

/** A commit with the author, date and message of `model`, so that making it again gives the same one. */
async function commitLike(mirror: Mirror, model: string, tree: string, parent: string, text?: string): Promise<string> {
  const format = "--format=%an%x00%ae%x00%cI%x00%B";
  const shown = await mirror.git(["log", "-1", format, model]);
  const [name, email = "", date = "", message = ""] = shown.split("\0");
  const dates = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const env = { ...mirror.identity, ...dates, GIT_AUTHOR_NAME: name || "pipeline", GIT_AUTHOR_EMAIL: email };
  return repeatableCommit(mirror, tree, [parent], text ?? `${message.trim()}\n`, env);
}

const entries = ({ git }: Mirror, sha: string): Promise<string[]> => fields(git(["ls-tree", "-z", sha]));

const nameOf = (row: string): string => row.slice(row.indexOf("\t") + 1);

const makeTree = ({ git }: Mirror, rows: string[]): Promise<string> =>
  rows.length === 0
    ? line(git(["hash-object", "-w", "-t", "tree", "/dev/null"]))
    : line(git(["mktree", "-z"], { input: rows.map((row) => `${row}\0`).join("") }));
