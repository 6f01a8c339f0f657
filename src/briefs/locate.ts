import { basename } from "node:path";
import picomatch from "picomatch";
import type { Issue } from "../core/issue.ts";
import { declaredBy } from "../core/issues/issue-lines.ts";
import { fields, type Git } from "../git/git.ts";

/** A commit, and every path in it. */
export type Code = { git: Git; base: string; paths: string[] };
export type Likely = { path: string; why: string };

const most = { files: 8, terms: 12, filesPerTerm: 8, specLines: 4, globs: 100, wildcards: 5, wordLength: 300 };
const generated = /(^|\/)(node_modules|vendor|dist|\.pipeline)\/|[.-]lock(\.\w+)?$|\.(min\.js|map|svg|sum)$/;
export const prose = /\.(md|txt|rst|adoc)$/;
const common = new Set(
  "about acceptance after also before could depends does each every files from have into issue make more must only should test tests than that their them then there these they this when where which while will with would".split(
    " ",
  ),
);

export async function codeAt(git: Git, base: string): Promise<Code> {
  return { git, base, paths: await fields(git(["ls-tree", "-r", "-z", "--name-only", "--full-tree", base])) };
}

/** The files that an issue is likely to concern, best first: by what it cites, or else by its rarer words. */
export async function locate(code: Code, issue: Issue, named: string[] = []): Promise<Likely[]> {
  const text = `${issue.title}\n${issue.body}`;
  const specs = await specLines(code, text);
  const cited = [text, ...specs.map(({ line }) => line)].join("\n");
  const isListed = picomatch(simpleGlobs(declaredBy(issue).files), { dot: true, noextglob: true });
  const found = [
    ...pathsIn(code, text).map((path) => ({ path, why: "the issue names it" })),
    ...named.flatMap((name) => pathsIn(code, name)).map((path) => ({ path, why: "a scout named it" })),
    ...specs.flatMap(({ path, line }) => [
      { path, why: `it says: ${line}` },
      ...pathsIn(code, line).map((other) => ({ path: other, why: "the spec names it" })),
    ]),
    ...(await search(code, symbolsIn(cited), "-w")),
    ...code.paths.filter((path) => isListed(path)).map((path) => ({ path, why: "the issue lists it" })),
  ];
  const likely = found.length > 0 ? found : await search(code, wordsIn(text), "-i");
  return [...Map.groupBy(likely, ({ path }) => path)]
    .slice(0, most.files)
    .map(([path, reasons]) => ({ path, why: [...new Set(reasons.map(({ why }) => why))].join("; ") }));
}

/** A glob becomes a regular expression, whose time can grow as a power of the number of its wildcards. */
const simpleGlobs = (globs: string[]): string[] =>
  globs
    .filter((glob) => glob && glob.length <= most.wordLength && glob.split(/\*+|[{+]/).length <= most.wildcards + 1)
    .slice(0, most.globs)
    .map((glob) => glob.replaceAll(/[()]/g, String.raw`\$&`));

const wordsLike = (text: string, pattern: RegExp): string[] =>
  [...new Set(text.match(pattern) ?? [])].filter((word) => word.length <= most.wordLength);

/** The files that a text names. The end of a path is enough, if it matches only one file. */
function pathsIn({ paths }: Code, text: string): string[] {
  const byName = Map.groupBy(paths, (path) => basename(path));
  return wordsLike(text, /[\p{L}\p{N}_@./-]+/gu).flatMap((word) => {
    const cited = word.replace(/^\.?\//, "").replace(/(?<!\.)\.+$/, "");
    const same = byName.get(basename(cited)) ?? [];
    if (same.includes(cited)) return [cited];
    const ends = same.filter((path) => path.endsWith(`/${cited}`));
    return ends.length === 1 && /[./]/.test(cited) ? ends : [];
  });
}

/** The lines of documents that are cited by an id, as in `CART-12`, or by place, as in `spec.md:40`. */
async function specLines(code: Code, text: string): Promise<{ path: string; line: string }[]> {
  const ids = wordsLike(text, /\b[A-Z][A-Z\d]{0,12}-\d+(\.\d+)*\b/g).slice(0, most.terms);
  const rows = ids.length > 0 ? await grep(code, ["-w", ...ids.flatMap((id) => ["-e", id])]) : "";
  const lines = rows.split("\n").map((row) => row.slice(code.base.length + 1).split("\0"));
  for (const place of wordsLike(text, /(?<![\w./-])[\w./-]+(:|#L)\d+/g).slice(0, most.terms)) {
    const [name = "", number] = place.split(/:|#L/);
    const [path] = pathsIn(code, name);
    if (!path || !prose.test(path)) continue;
    lines.unshift([path, (await code.git(["show", `${code.base}:${path}`])).split("\n")[Number(number) - 1] ?? ""]);
  }
  return lines
    .flatMap(([path = "", line]) =>
      line && prose.test(path) && !generated.test(path) ? [{ path, line: line.trim().slice(0, 300) }] : [],
    )
    .slice(0, most.specLines);
}

/** Words that are written as code: in backticks, before a bracket, in camelCase or in snake_case. */
function symbolsIn(text: string): string[] {
  const quoted = wordsLike(text, /(?<=`)[\w.:]+(?=(\(\))?`)/g).filter((word) => !/\.[a-z]{1,3}$/.test(word));
  const shaped = wordsLike(text, /\b\w+\(?/g).filter((word) => /[a-z][A-Z]|[^\W_]_\w|\($/.test(word));
  return [...new Set([...quoted, ...shaped].flatMap((word) => word.match(/\w{3,}/g) ?? []))];
}

const wordsIn = (text: string): string[] =>
  wordsLike(text.toLowerCase(), /\p{L}{4,40}/gu).filter((word) => !common.has(word));

/** Ranks files by the terms that they hold. A term counts for less the more files hold it, and not at all if many do. */
async function search(code: Code, terms: string[], flag: "-w" | "-i"): Promise<Likely[]> {
  const sought = terms.slice(0, most.terms);
  const files = await matchesOf(code, sought, flag);
  const hits = sought.flatMap((term) => {
    const isTerm = (match: string): boolean => (flag === "-w" ? match === term : match.toLowerCase().includes(term));
    const paths = files.flatMap(({ path, matches }) => (matches.some(isTerm) ? path : []));
    return paths.length > most.filesPerTerm ? [] : paths.map((path) => ({ path, term, weight: 1 / paths.length }));
  });
  return [...Map.groupBy(hits, ({ path }) => path)]
    .map(([path, held]) => ({
      path,
      why: `it mentions ${held.map(({ term }) => term).join(", ")}`,
      score: held.reduce((sum, { weight }) => sum + weight, 0) * (prose.test(path) ? 0.5 : 1),
    }))
    .toSorted((a, b) => b.score - a.score);
}

/** The text that matches in each file. One search finds all the terms, since each search reads the whole repository. */
async function matchesOf(code: Code, terms: string[], flag: string): Promise<{ path: string; matches: string[] }[]> {
  if (terms.length === 0) return [];
  const output = await grep(code, ["--heading", "--only-matching", flag, ...terms.flatMap((term) => ["-e", term])]);
  const [, ...files] = `\n${output}`.split(`\n${code.base}:`);
  return files.flatMap((file) => {
    const [path = "", ...matches] = file.split("\n");
    return generated.test(path) ? [] : { path, matches: [...new Set(matches)] };
  });
}

const grep = ({ git, base }: Code, args: string[]): Promise<string> =>
  git(["grep", "-I", "-F", "-z", "--no-color", "--no-line-number", "--no-column", ...args, base, "--"], { okay: [1] });
